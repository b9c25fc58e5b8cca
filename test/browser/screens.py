"""Drives the page at $ADDRESS on what test/server/client_page.sh has loaded, and prints TAP."""
import os
import subprocess
import sys
import traceback
from typing import Any

from browser import Browser
from selenium.webdriver import ActionChains, Keys

MARKUP = '<img src=x onerror=alert(1)>.stl'
NAMES = '.card strong'

# Redraws by a key that changes nothing in the end, and counts the pixels of each colour before the
# browser clears them.
PIXELS = '''const done = arguments[0], canvas = document.querySelector('canvas');
    for (const key of '+-')
        canvas.dispatchEvent(new KeyboardEvent('keydown', {key}));
    requestAnimationFrame(() => {
        const gl = canvas.getContext('webgl'), count = {all: 0, green: 0, red: 0};
        const rgba = new Uint8Array(4 * canvas.width * canvas.height);
        gl.readPixels(0, 0, canvas.width, canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, rgba);
        for (let i = 0; i < rgba.length; i += 4) {
            count.all += rgba[i + 3] > 0;
            count.red += rgba[i] > 2 * rgba[i + 1];
            count.green += rgba[i + 1] > 2 * rgba[i];
        }
        done(count);
    });'''


def sql(statement: str) -> str:
    return subprocess.check_output(['psql', '-XqAtc', statement], text=True).strip()


def id_of(pattern: str) -> str:
    return sql(f"SELECT id FROM meshes WHERE path ~ '{pattern}'")


def pixels(page: Browser) -> Any:
    page.find('canvas')
    return page.driver.execute_async_script(PIXELS)


def press(page: Browser, *keys: str) -> None:
    ActionChains(page.driver).send_keys(*keys).perform()


def facts(page: Browser) -> dict[str, str]:
    return dict(zip(page.texts('dt'), (text.replace('\xa0', ' ') for text in page.texts('dd'))))


def the_grid_shows_names_as_text(page: Browser) -> None:
    page.open('parts')
    page.wait(lambda: MARKUP in page.texts(NAMES))
    assert page.texts('.total') == ['7 parts']
    page.wait(lambda: page.run("return [...document.images].every(i => i.naturalWidth > 0)"))


def the_filter_is_in_the_address(page: Browser) -> None:
    page.find('[name=name]').send_keys('STL cha')
    page.wait(lambda: page.texts(NAMES) == ['chair.stl'])
    assert page.driver.current_url.endswith('#/parts?name=STL+cha')
    page.open('parts?label=blocks&least=61&most=70')
    page.wait(lambda: page.texts(NAMES) == ['studded.obj'])
    page.find('[name=label]').send_keys('x')
    page.wait(lambda: page.texts('.empty') == ['No part passes this filter'])
    page.wait(lambda: not page.texts(NAMES))


def keys_lead_to_a_part(page: Browser) -> None:
    page.open('parts?label=blocks')
    page.find('.card')
    page.find('[name=most]').send_keys(Keys.TAB)
    press(page, Keys.ARROW_RIGHT, Keys.ENTER)
    page.wait(lambda: page.texts('h1') == ['studded.obj'])
    page.settle()
    shown = facts(page)
    assert (shown['Volume'], shown['Bodies']) == ('48,064', '2'), shown
    assert page.texts('.bodies li') == ['60 × 40 × 20', '4 × 4 × 4']


def a_part_turns_and_zooms(page: Browser) -> None:
    first = pixels(page)['all']
    page.find('canvas').send_keys('--')
    assert abs(first / pixels(page)['all'] - 1.2 ** 4) < 0.05
    page.find('.tools button:last-child').click()
    assert pixels(page)['all'] == first
    ActionChains(page.driver).drag_and_drop_by_offset(page.find('canvas'), 70, 40).perform()
    assert abs(pixels(page)['all'] / first - 1) > 0.02


def each_mode_gives_the_rows_of_sql(page: Browser) -> None:
    plain = id_of('plain')
    page.open(f'part/{plain}')
    assert facts(page)['Size'] == '60 × 40 × 20 mm'
    for mode in 'shape', 'size', 'part':
        page.find(f'label:has([value={mode}])').click()
        page.settle()
        assert page.texts(NAMES) == sql(
            f"SELECT regexp_replace(path, '.*/', '') FROM catalog_search('meshes', {plain}, 12, "
            f"'{mode}') WITH ORDINALITY JOIN meshes USING (id) ORDER BY ordinality").split('\n')
    assert page.driver.current_url.endswith('?mode=part')


def a_change_is_in_colour(page: Browser) -> None:
    page.find('.compare').click()
    page.wait(lambda: facts(page).get('Relation') == 'edited')
    count = pixels(page)
    assert count['green'] > 0 and count['red'] == 0, count
    page.find('aside > a').click()
    page.wait(lambda: page.texts(NAMES) == ['studded.obj', 'plain.obj'])
    count = pixels(page)
    assert count['red'] > 0 and count['green'] == 0, count
    page.find('.legend label:last-child').click()
    assert pixels(page)['red'] == 0


def duplicates_come_in_groups(page: Browser) -> None:
    page.open('duplicates')
    assert sorted(page.texts('.badge')) == ['mirrored', 'original', 'original', 'same']
    assert MARKUP in page.texts(NAMES)
    page.find('label:has([value=true])').click()
    page.wait(lambda: 'edited' in page.texts('.badge'))
    page.open(f'compare/{id_of("onerror")}/{id_of("chair")}')
    assert page.texts('h1') == ['The same part']
    page.open(f'compare/{id_of("plain")}/{id_of("chair")}')
    assert page.texts('h1') == ['Different parts'] and pixels(page)['all'] > 0


def a_dropped_file_is_searched_for(page: Browser) -> None:
    with open('lib/blocks/plain.obj') as file:
        page.driver.execute_script('''const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([arguments[0]], '<i>.obj'));
            document.body.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true}))''',
                                   file.read())
    page.find('.drop img')
    assert page.texts('.drop strong') == ['<i>.obj'] and page.texts(NAMES)[0] == 'plain.obj'
    for name, kind in ('scan.ply', 'Point cloud'), ('view.pfm', 'Depth image'):
        page.find('[type=file]').send_keys(os.path.abspath(name))
        page.wait(lambda: page.texts('.drop span')[0].startswith(kind))
        assert len(page.texts(NAMES)) == 7


def failed_files_have_reasons(page: Browser) -> None:
    page.open('failures')
    assert page.texts('td') == ['<b>bad.stl', sql('SELECT max(error) FROM meshes')]


def every_screen_fits_a_narrow_window(page: Browser) -> None:
    page.resize(360, 700)
    for screen in ('parts', f'part/{id_of("onerror")}', 'search', 'duplicates', 'failures',
                   f'compare/{id_of("plain")}/{id_of("studded")}'):
        page.open(screen)
        assert page.run('const all = document.documentElement;'
                        'return all.scrollWidth <= all.clientWidth'), screen
    page.resize(1280, 800)


def errors_and_absences_are_told(page: Browser) -> None:
    for screen in 'part/999', 'compare/1/999', 'nowhere':
        page.open(screen)
        assert len(page.texts('.empty')) == 1, screen
    page.open('search')
    page.find('[type=file]').send_keys(os.path.abspath('lib/<b>bad.stl'))
    assert 'STL' in page.find('.error').text
    assert ['400' in error for error in page.errors()] == [True]


def the_grid_follows_a_load_to_any_length(page: Browser) -> None:
    page.open('parts')
    page.find('.card')
    sql("""SET session_replication_role = replica;
        INSERT INTO meshes (folder, path, mesh) SELECT 'z', to_char(n, 'FM00000'), mesh
        FROM generate_series(1, 5000) n, meshes WHERE path ~ 'plain'""")
    page.wait(lambda: page.texts('.total') == ['1,000+ parts'])
    page.run('scrollTo(0, 100)')
    page.wait(lambda: page.texts('.total') == ['5,007 parts'])
    page.run('scrollTo(0, 1e9)')
    page.wait(lambda: page.texts(NAMES)[-1] == '05000')
    assert len(page.texts(NAMES)) < 50
    page.run("[...document.querySelectorAll('.card')].pop().click(); history.back()")
    page.wait(lambda: page.run('return history.state') and page.texts(NAMES)[-1:] == ['05000'])


CHECKS = [the_grid_shows_names_as_text, the_filter_is_in_the_address, keys_lead_to_a_part,
          a_part_turns_and_zooms, each_mode_gives_the_rows_of_sql, a_change_is_in_colour,
          duplicates_come_in_groups, a_dropped_file_is_searched_for, failed_files_have_reasons,
          every_screen_fits_a_narrow_window, errors_and_absences_are_told,
          the_grid_follows_a_load_to_any_length]


def main() -> int:
    """A check may go on from where the last one ended, so the first failure ends them all."""
    page = Browser(os.environ['ADDRESS'])
    print(f'1..{len(CHECKS)}')
    try:
        for number, check in enumerate(CHECKS, 1):
            name = f"{number} - {check.__name__.replace('_', ' ')}"
            check(page)
            errors = page.errors()
            assert not errors, errors
            print('ok', name)
    except Exception:
        shown = f'{traceback.format_exc()}The page shows: {page.texts("main")}'
        print(f'not ok {name}', *shown.split('\n'), sep='\n# ')
        return 1
    finally:
        page.driver.quit()
    return 0


sys.exit(main())
