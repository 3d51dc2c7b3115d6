"""Models run in worker processes, each under the interpreter that it needs."""
