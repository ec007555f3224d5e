-- A database in format 1, with saved results and a user's table. Every release must open it.
-- Never regenerate this file: a new format gets a new fixture beside it.
PRAGMA application_id = 1213157447;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE states (
    -- One row for each position held.
    id INTEGER PRIMARY KEY,           -- the colexicographic rank of its cells
    position TEXT NOT NULL,           -- sorted `row col` pairs
    depth INTEGER,                    -- moves from the nearest seed; null if there is none
    degree INTEGER NOT NULL,          -- legal moves, whether or not they lead to a held state
    rim INTEGER NOT NULL,             -- 1 if some neighbour is not held
    symmetry_class INTEGER NOT NULL,  -- the least id among its rotations and reflections
    -- The occupied cells, ascending.
    cell_1 INTEGER NOT NULL,
    cell_2 INTEGER NOT NULL
);
INSERT INTO states VALUES(0,'1 1 1 2',0,2,0,0,0,1);
INSERT INTO states VALUES(1,'1 1 2 1',2,4,1,1,0,2);
INSERT INTO states VALUES(2,'1 2 2 1',1,5,0,2,1,2);
INSERT INTO states VALUES(4,'1 2 2 3',2,4,1,4,1,3);
INSERT INTO states VALUES(6,'1 1 3 1',2,4,1,6,0,4);
INSERT INTO states VALUES(7,'1 2 3 1',2,4,1,7,1,4);
INSERT INTO states VALUES(10,'1 1 3 2',1,5,0,10,0,5);
INSERT INTO states VALUES(11,'1 2 3 2',2,3,1,5,1,5);
INSERT INTO states VALUES(12,'2 1 3 2',2,6,1,12,2,5);
INSERT INTO states VALUES(15,'1 1 3 3',2,4,1,15,0,6);
CREATE TABLE edges (
    -- Every move between two held states, once in each direction.
    source INTEGER NOT NULL,     -- states.id
    target INTEGER NOT NULL,     -- states.id
    from_cell INTEGER NOT NULL,  -- cells.id: where the piece starts
    to_cell INTEGER NOT NULL,    -- cells.id: where it stops
    PRIMARY KEY (source, target)
) WITHOUT ROWID;
INSERT INTO edges VALUES(0,2,0,2);
INSERT INTO edges VALUES(0,10,1,5);
INSERT INTO edges VALUES(1,2,0,1);
INSERT INTO edges VALUES(1,6,2,4);
INSERT INTO edges VALUES(2,0,2,0);
INSERT INTO edges VALUES(2,1,1,0);
INSERT INTO edges VALUES(2,4,2,3);
INSERT INTO edges VALUES(2,7,2,4);
INSERT INTO edges VALUES(2,12,1,5);
INSERT INTO edges VALUES(4,2,3,2);
INSERT INTO edges VALUES(6,1,4,2);
INSERT INTO edges VALUES(6,7,0,1);
INSERT INTO edges VALUES(6,10,4,5);
INSERT INTO edges VALUES(7,2,4,2);
INSERT INTO edges VALUES(7,6,1,0);
INSERT INTO edges VALUES(7,11,4,5);
INSERT INTO edges VALUES(10,0,5,1);
INSERT INTO edges VALUES(10,6,5,4);
INSERT INTO edges VALUES(10,11,0,1);
INSERT INTO edges VALUES(10,12,0,2);
INSERT INTO edges VALUES(10,15,5,6);
INSERT INTO edges VALUES(11,7,5,4);
INSERT INTO edges VALUES(11,10,1,0);
INSERT INTO edges VALUES(12,2,5,1);
INSERT INTO edges VALUES(12,10,2,0);
INSERT INTO edges VALUES(15,10,6,5);
CREATE TABLE seeds (
    -- The states that the region is built around.
    state INTEGER PRIMARY KEY
);
INSERT INTO seeds VALUES(0);
CREATE TABLE cells (
    -- The open squares, numbered row by row from 0. Rows and columns count from 1.
    id INTEGER PRIMARY KEY,
    row INTEGER NOT NULL,
    col INTEGER NOT NULL
);
INSERT INTO cells VALUES(0,1,1);
INSERT INTO cells VALUES(1,1,2);
INSERT INTO cells VALUES(2,2,1);
INSERT INTO cells VALUES(3,2,3);
INSERT INTO cells VALUES(4,3,1);
INSERT INTO cells VALUES(5,3,2);
INSERT INTO cells VALUES(6,3,3);
CREATE TABLE meta (
    -- rules (JSON), radius (null if every state is held), and the totals: states, edges, rim.
    key TEXT PRIMARY KEY,
    value
);
INSERT INTO meta VALUES('rules','{"board": "..#\n.*.\n...", "pieces": 2, "directions": 4, "jumps": "single"}');
INSERT INTO meta VALUES('radius',2);
INSERT INTO meta VALUES('states',10);
INSERT INTO meta VALUES('edges',13);
INSERT INTO meta VALUES('rim',7);
CREATE TABLE analyses (
    -- One row for each saved analysis. The saved results are emptied when the graph grows.
    name TEXT PRIMARY KEY,  -- all_pairs, sampled_pairs, betweenness or pagerank
    details TEXT NOT NULL   -- JSON
);
INSERT INTO analyses VALUES('all_pairs','{"radius": 2, "farthest": [4, 15]}');
INSERT INTO analyses VALUES('betweenness','{}');
INSERT INTO analyses VALUES('pagerank','{}');
CREATE TABLE pair_distances (
    -- The exact distribution saved by `distances --all-pairs`.
    moves INTEGER PRIMARY KEY,
    pairs INTEGER NOT NULL  -- unordered pairs of held states this far apart in the stored graph
);
INSERT INTO pair_distances VALUES(0,0);
INSERT INTO pair_distances VALUES(1,13);
INSERT INTO pair_distances VALUES(2,24);
INSERT INTO pair_distances VALUES(3,7);
INSERT INTO pair_distances VALUES(4,1);
CREATE TABLE centralities (
    -- The scores saved by `hubs` and `distances --all-pairs`. A column is null until computed.
    state INTEGER PRIMARY KEY,
    twin_of INTEGER NOT NULL,  -- the least id among its images under the stored graph's symmetries
    closeness REAL,
    eccentricity INTEGER,
    betweenness REAL,
    betweenness_error REAL,    -- half the width of the 95% interval; 0 if exact
    pagerank REAL
);
INSERT INTO centralities VALUES(0,0,0.5625,2,0.055555555555555552471,0.0,0.078167788814082983517);
INSERT INTO centralities VALUES(1,1,0.5,3,0.027777777777777776235,0.0,0.078128124791682240779);
INSERT INTO centralities VALUES(2,2,0.64285714285714290472,3,0.37037037037037029429,0.0,0.18578761415904790355);
INSERT INTO centralities VALUES(4,4,0.40909090909090911614,4,0.0,0.0,0.046583894407041498419);
INSERT INTO centralities VALUES(6,6,0.5625,3,0.11574074074074071349,0.0,0.11133257782814548475);
INSERT INTO centralities VALUES(7,7,0.5625,3,0.11574074074074071349,0.0,0.11133257782814547087);
INSERT INTO centralities VALUES(10,10,0.64285714285714290472,3,0.37037037037037029429,0.0,0.18578761415904784803);
INSERT INTO centralities VALUES(11,11,0.5,3,0.027777777777777776235,0.0,0.078128124791682240779);
INSERT INTO centralities VALUES(12,12,0.5625,2,0.055555555555555552471,0.0,0.078167788814082983517);
INSERT INTO centralities VALUES(15,15,0.40909090909090911614,4,0.0,0.0,0.046583894407041498419);
CREATE TABLE notes (state INTEGER PRIMARY KEY, note TEXT);
INSERT INTO notes VALUES(0,'the corner');
CREATE VIEW moves AS
-- The edges, in rows and columns.
SELECT source, target,
       a.row AS from_row, a.col AS from_col, b.row AS to_row, b.col AS to_col,
       iif(max(abs(a.row - b.row), abs(a.col - b.col)) = 1, 'step', 'jump') AS kind
FROM edges
CROSS JOIN cells AS a ON a.id = from_cell
CROSS JOIN cells AS b ON b.id = to_cell
;
CREATE VIEW pieces AS
-- One row for each piece of each state.
SELECT states.id AS state, row, col
FROM states
CROSS JOIN cells ON cells.id IN (cell_1, cell_2)
;
CREATE UNIQUE INDEX states_by_position ON states (position);
COMMIT;
