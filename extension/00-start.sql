\echo Use "CREATE EXTENSION pgshape" to load this file. \quit
