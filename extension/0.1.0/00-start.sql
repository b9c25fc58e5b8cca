\echo Use "CREATE EXTENSION pgshape" to load this file. \quit

-- This runs as a superuser, with the extension's schema on the search path, and other roles may own
-- functions and operators there. So a call either matches its argument types exactly or names
-- pg_catalog, and a comment gives its function's argument types.
