\echo Use "ALTER EXTENSION pgshape UPDATE" to load this file. \quit

-- From 0.1.0 to 0.2.0. CREATE EXTENSION runs it too, after the script of 0.1.0, whose first lines
-- say how to keep a script from calling a user's function.
--
-- Users' views, indexes and generated columns depend on released functions, so none is dropped. A
-- new argument with a default would make old calls ambiguous: add an overload.
