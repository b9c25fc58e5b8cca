/* The backend's side of the importer, against a stand-in that misbehaves. */
#include "support/unit.h"

#include "base/host.h"
#include "base/importer.h"
#include "support/meshes.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Call
{
	const char *job;
	Bytes input;
	double seconds;
	Bytes result;
} Call;

static void
call_stand_in(void *arg)
{
	Call *call = arg;
	const char *path =
		formatted("%s/test/importer/stand_in", dirname(formatted("%s", host_importer_path())));

	call->result =
		ask_importer_at(path, &(ImportRequest){call->job, call->input}, call->seconds).body;
}

static int
next_descriptor(void)
{
	int descriptor = dup(STDIN_FILENO);

	close(descriptor);
	return descriptor;
}

/* The call must fail with these words, and leave no child or descriptor behind. */
static void
check_failure(Call call, const char *words)
{
	int descriptor = next_descriptor();

	assert_fails(call_stand_in, &call, words);
	assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
	assert_int_equal(errno, ECHILD);
	assert_int_equal(next_descriptor(), descriptor);
}

static void
large_input_comes_back_whole(void **state)
{
	size_t count = 1 << 20;
	Call call = {"echo", {(const uint8_t *) random_floats(&(Rng){1}, count), 4 * count}, 100};

	call_stand_in(&call);
	assert_int_equal(call.result.size, call.input.size);
	assert_memory_equal(call.result.data, call.input.data, call.input.size);
}

static void
failures_are_relayed(void **state)
{
	Failure failure;

	assert_false(attempt(call_stand_in, &(Call){"x", TEXT_BYTES("refuse"), 100}, &failure));
	assert_int_equal(failure.kind, UNSUPPORTED);
	assert_string_equal(failure.message, "refused job x");
	assert_string_equal(failure.hint, "A hint.");

	assert_false(attempt(call_stand_in, &(Call){"x", TEXT_BYTES("garble hang"), 100}, &failure));
	assert_int_equal(failure.kind, OUTSIDE_FAULT);
	assert_int_equal(strspn(failure.message, " "), sizeof(failure.message) - 1);
}

static void
deaths_are_errors(void **state)
{
	check_failure((Call){"x", TEXT_BYTES("crash"), 100}, "crashed");
	check_failure((Call){"x", TEXT_BYTES("quit"), 100}, "exit code 3");
}

static FailureKind
kind_of_failure(const char *request)
{
	Failure failure;

	assert_false(attempt(call_stand_in, &(Call){"x", TEXT_BYTES(request), 100}, &failure));
	return failure.kind;
}

static void
the_file_or_the_server_is_blamed(void **state)
{
	assert_int_equal(kind_of_failure("crash"), OUTSIDE_FAULT);
	assert_int_equal(kind_of_failure("greedy"), PAST_LIMIT);
	assert_int_equal(kind_of_failure("unlinked"), SERVER_FAULT);
}

static void
hangs_end_at_the_deadline(void **state)
{
	check_failure((Call){"x", TEXT_BYTES("hang"), 0.1}, "did not finish");
	check_failure((Call){"x", TEXT_BYTES("promise hang"), 0.1}, "did not finish");
	check_failure((Call){"deaf", {mem_zero(1 << 22, 1), 1 << 22}, 0.1}, "did not finish");
}

static void
floods_and_lies_are_refused(void **state)
{
	check_failure((Call){"x", TEXT_BYTES("flood"), 100}, "malformed reply");
	check_failure((Call){"x", TEXT_BYTES("boast flood"), 100}, "malformed reply");
	check_failure((Call){"x", TEXT_BYTES("chatter"), 100}, "malformed reply");
	check_failure((Call){"x", TEXT_BYTES("promise"), 100}, "the importer");
}

static void
the_sandbox_allows_nothing(void **state)
{
	int inheritable = open("/dev/null", O_RDONLY);
	Call call = {"x", TEXT_BYTES("probe"), 100};

	call_stand_in(&call);
	assert_string_equal(formatted("%.*s", (int) call.result.size, call.result.data), "allowed:");
	close(inheritable);
}

static void
run_absent(void *arg)
{
	(void) ask_importer_at("no/such/importer", &(ImportRequest){"x"}, 100);
}

static void
a_missing_importer_is_named(void **state)
{
	assert_fails(run_absent, NULL, "could not start the importer \"no/such/importer\"");
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(large_input_comes_back_whole),
		cmocka_unit_test(failures_are_relayed),
		cmocka_unit_test(deaths_are_errors),
		cmocka_unit_test(the_file_or_the_server_is_blamed),
		cmocka_unit_test(hangs_end_at_the_deadline),
		cmocka_unit_test(floods_and_lies_are_refused),
		cmocka_unit_test(the_sandbox_allows_nothing),
		cmocka_unit_test(a_missing_importer_is_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
