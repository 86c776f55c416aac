-- +goose Up

-- What each library last listed of each title, and what became of its MODS.
CREATE TABLE holdings (
    pid        TEXT NOT NULL,
    library    TEXT NOT NULL,
    model      TEXT NOT NULL DEFAULT '', -- empty when only the index says that the library holds it
    root       TEXT NOT NULL DEFAULT '',
    root_title TEXT NOT NULL DEFAULT '',
    title      TEXT NOT NULL DEFAULT '',
    licenses   TEXT NOT NULL DEFAULT '', -- one on each line
    modified   TEXT NOT NULL DEFAULT '',
    indexed    INTEGER NOT NULL DEFAULT 0, -- times are Unix milliseconds
    listed_in  INTEGER NOT NULL DEFAULT 0, -- the run that last listed it
    inherited  INTEGER NOT NULL DEFAULT 0,
    gone       INTEGER NOT NULL DEFAULT 0,
    pending    INTEGER NOT NULL DEFAULT 0,
    fetched    TEXT NOT NULL DEFAULT '', -- modified, when the MODS was last read
    hash       TEXT NOT NULL DEFAULT '',
    siglas     TEXT NOT NULL DEFAULT '', -- one on each line
    failure    TEXT NOT NULL DEFAULT '',
    not_found  INTEGER NOT NULL DEFAULT 0,
    retry_at   INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (pid, library)
) WITHOUT ROWID;
CREATE INDEX holdings_pending ON holdings (library, pid) WHERE pending;
CREATE INDEX holdings_failed ON holdings (library, pid) WHERE failure <> '';

-- Every pid that a listing has named as the root of another, also in the entry that lost when a pid was listed twice.
CREATE TABLE sets (pid TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE libraries (
    library       TEXT PRIMARY KEY,
    run           INTEGER NOT NULL DEFAULT 0,
    ended         INTEGER NOT NULL DEFAULT 0,
    problem       TEXT NOT NULL DEFAULT '',
    completed     INTEGER NOT NULL DEFAULT 0,
    listed_wholly INTEGER NOT NULL DEFAULT 0,
    stored        INTEGER NOT NULL DEFAULT 0 -- its titles in the index when a harvest last completed
);
