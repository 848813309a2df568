"""Finding what a file's reviews say, as plain statements that can be asked like any query."""
