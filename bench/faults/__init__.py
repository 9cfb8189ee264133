"""The fault harness: a crowd plays while a hall is broken, and a checker compares what it saw with the records.
It may import everything but the tests."""
