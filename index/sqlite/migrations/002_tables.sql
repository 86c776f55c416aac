-- Format 1 had other tables, and is converted by convert.go. docs/formats.md describes these.
-- The indexes that only speed up searches are in indexes.go.
-- A year or time that is not known is NULL. Times are Unix milliseconds. A list is a JSON array.

-- +goose Up
CREATE TABLE titles (
    id              INTEGER PRIMARY KEY,
    pid             TEXT NOT NULL,
    version         INTEGER NOT NULL,
    -- Derived from other columns.
    is_part         INTEGER NOT NULL,
    is_parent       INTEGER NOT NULL,
    has_root_title  INTEGER NOT NULL,
    sort_year       INTEGER NOT NULL,

    damage          TEXT,
    root_pid        TEXT NOT NULL,
    model           TEXT NOT NULL,
    is_hierarchical INTEGER NOT NULL,
    issued_year     INTEGER,
    corrected_year  INTEGER,
    death_year      INTEGER,
    is_anonymous    INTEGER NOT NULL,
    is_pseudonymous INTEGER NOT NULL,
    is_collective   INTEGER NOT NULL,
    is_official     INTEGER NOT NULL,
    release_year    INTEGER,
    state           TEXT NOT NULL,
    state_date      INTEGER,
    withdrawn       INTEGER NOT NULL,
    title           TEXT NOT NULL,
    root_title      TEXT NOT NULL,
    contracts       TEXT,
    library_notes   TEXT
) STRICT;
CREATE UNIQUE INDEX titles_by_pid ON titles (pid);

-- What neither the rules nor a search read. It is apart so that titles is quick to go through.
CREATE TABLE details (
    title_id           INTEGER PRIMARY KEY REFERENCES titles,
    issued_text        TEXT NOT NULL,
    state_user         TEXT NOT NULL,
    state_reason       TEXT NOT NULL,
    last_modified      INTEGER,
    mods_md5           TEXT NOT NULL,
    kramerius_licenses TEXT,
    physical_locations TEXT,
    last_author_cells  TEXT,
    notes              TEXT,
    modified_by        TEXT,
    author_names       TEXT,
    author_ids         TEXT,
    authority_ids      TEXT
) STRICT;

CREATE TABLE records (
    title_id  INTEGER PRIMARY KEY REFERENCES titles,
    extra     TEXT,
    mods_size INTEGER NOT NULL,
    mods      BLOB NOT NULL -- as sqlar_compress makes it: zlib, or plain where that is no larger
) STRICT;

CREATE TABLE title_libraries (
    title_id INTEGER NOT NULL REFERENCES titles,
    position INTEGER NOT NULL,
    library  TEXT NOT NULL,
    PRIMARY KEY (title_id, library)
) STRICT, WITHOUT ROWID;

CREATE TABLE title_labels (
    title_id INTEGER NOT NULL REFERENCES titles,
    position INTEGER NOT NULL,
    label    TEXT NOT NULL,
    PRIMARY KEY (title_id, label)
) STRICT, WITHOUT ROWID;

CREATE TABLE title_licenses (
    title_id INTEGER NOT NULL REFERENCES titles,
    position INTEGER NOT NULL,
    license  TEXT NOT NULL,
    PRIMARY KEY (title_id, license)
) STRICT, WITHOUT ROWID;

CREATE TABLE library_licenses (
    title_id INTEGER NOT NULL REFERENCES titles,
    position INTEGER NOT NULL,
    library  TEXT NOT NULL,
    license  TEXT NOT NULL,
    PRIMARY KEY (title_id, position)
) STRICT, WITHOUT ROWID;

-- Derived from other columns.
CREATE TABLE gaps (
    title_id INTEGER NOT NULL REFERENCES titles,
    position INTEGER NOT NULL,
    library  TEXT NOT NULL,
    gap      TEXT NOT NULL,
    PRIMARY KEY (title_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE identifiers (
    title_id INTEGER NOT NULL REFERENCES titles,
    position INTEGER NOT NULL,
    type     TEXT NOT NULL,
    value    TEXT NOT NULL,
    PRIMARY KEY (title_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE contributors (
    title_id                INTEGER NOT NULL REFERENCES titles,
    position                INTEGER NOT NULL,
    by_curator              INTEGER NOT NULL,
    replaced                INTEGER NOT NULL,
    person_id               TEXT NOT NULL,
    roles                   TEXT,
    birth_year              INTEGER,
    death_year              INTEGER,
    alive_year              INTEGER,
    removed                 INTEGER NOT NULL,
    damage                  TEXT,
    from_bibliography       INTEGER NOT NULL,
    -- Derived from other columns.
    known_as                TEXT,
    former_id               TEXT,
    is_bare                 INTEGER NOT NULL,
    birth_by_curator        INTEGER NOT NULL,
    death_by_curator        INTEGER NOT NULL,
    -- From the authority file.
    link_by                 TEXT,
    link_checked            INTEGER NOT NULL,
    link_id                 TEXT,
    link_birth_year         INTEGER,
    link_death_year         INTEGER,
    link_alive_year         INTEGER,
    namesakes               INTEGER,
    namesakes_issued        INTEGER,
    namesakes_latest_year   INTEGER,
    namesakes_latest_birth  INTEGER,
    namesakes_earliest_year INTEGER,
    namesakes_latest_of_all INTEGER,

    identified              INTEGER NOT NULL,
    old_id                  TEXT,
    authority_id            TEXT,
    full_name               TEXT NOT NULL,
    family_name             TEXT NOT NULL,
    given_name              TEXT NOT NULL,
    terms_of_address        TEXT,
    dates                   TEXT NOT NULL,
    birth_confirmed         INTEGER NOT NULL,
    death_confirmed         INTEGER NOT NULL,
    is_last                 INTEGER NOT NULL,
    extra                   TEXT,
    PRIMARY KEY (title_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE history (
    title_id     INTEGER NOT NULL REFERENCES titles,
    position     INTEGER NOT NULL,
    effect       TEXT,
    date         INTEGER,
    state        TEXT NOT NULL,
    user         TEXT NOT NULL,
    reason       TEXT NOT NULL,
    state_reason TEXT,
    source       TEXT,
    action       TEXT,
    changes      TEXT,
    decision     TEXT,
    verbatim     TEXT,
    PRIMARY KEY (title_id, position)
) STRICT, WITHOUT ROWID;

CREATE VIRTUAL TABLE words USING fts5 (text, content='', detail=none, columnsize=0, tokenize='ascii');

CREATE TABLE people (
    number           INTEGER PRIMARY KEY,
    id               TEXT NOT NULL UNIQUE,
    version          INTEGER NOT NULL,
    damage           TEXT,
    birth_year       INTEGER,
    death_year       INTEGER,
    birth_by_curator INTEGER NOT NULL,
    death_by_curator INTEGER NOT NULL,
    blocked_by       TEXT,
    merged_into      TEXT,
    authority_id     TEXT,
    full_name        TEXT NOT NULL,
    family_name      TEXT NOT NULL,
    given_name       TEXT NOT NULL,
    dates            TEXT NOT NULL,
    birth_confirmed  INTEGER NOT NULL,
    death_confirmed  INTEGER NOT NULL,
    refused          TEXT,
    merged           TEXT,
    labels           TEXT,
    modified_by      TEXT,
    last_modified    INTEGER,
    history          TEXT,
    extra            TEXT
) STRICT;

CREATE VIRTUAL TABLE person_words USING fts5 (text, content='', detail=none, columnsize=0, tokenize='ascii');

CREATE TABLE contracts (
    filename TEXT PRIMARY KEY,
    version  INTEGER NOT NULL,
    damage   TEXT,
    ccnb     TEXT,
    issn     TEXT,
    isbn     TEXT,
    licenses TEXT,
    valid_to INTEGER,
    extra    TEXT
) STRICT;
