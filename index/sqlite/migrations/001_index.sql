-- +goose Up

-- A title's fields are split by who reads them. Each part is a list of JSON
-- members without the braces, so that a document is put together by joining them.
CREATE TABLE titles (
    id      INTEGER PRIMARY KEY, -- dense, since no title is ever deleted
    pid     TEXT NOT NULL,
    root    TEXT NOT NULL,
    version INTEGER NOT NULL,
    common  BLOB NOT NULL,       -- what both a full update and the feed read
    inputs  BLOB NOT NULL,       -- what only a full update reads
    listed  BLOB NOT NULL        -- what only the feed reads
);
CREATE INDEX titles_by_root ON titles (root) WHERE root <> pid;

-- Each pid is in one of these two. Pids are random, so in one large index every
-- new title would cost a page of its own; they gather in the small one instead,
-- and move in bulk.
CREATE TABLE pids (pid TEXT PRIMARY KEY, id INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE recent_pids (pid TEXT PRIMARY KEY, id INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE details (
    id   INTEGER PRIMARY KEY,
    rest BLOB NOT NULL,
    mods BLOB NOT NULL
);

-- Each combination of state, model, libraries, licences and labels in use.
CREATE TABLE kinds (
    id   INTEGER PRIMARY KEY,
    kind TEXT NOT NULL UNIQUE
);

-- The kind, release year, state date and root of 200 consecutive titles, packed.
CREATE TABLE traits (
    block  INTEGER PRIMARY KEY,
    packed BLOB NOT NULL
);

CREATE VIRTUAL TABLE words USING fts5 (text, content='', detail=none, columnsize=0, tokenize='ascii');

-- Authors and contracts.
CREATE TABLE documents (
    collection TEXT NOT NULL,
    key        TEXT NOT NULL,
    version    INTEGER NOT NULL,
    members    BLOB NOT NULL,
    PRIMARY KEY (collection, key)
) WITHOUT ROWID;
