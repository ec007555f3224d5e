-- A database in format 3, with saved results and a user's table. Every release must open it.
-- Never regenerate this file: a new format gets a new fixture beside it.
PRAGMA application_id = 1213157447;
PRAGMA user_version = 3;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE states (
    -- One row for each position held.
    id INTEGER PRIMARY KEY,           -- the same in every database with these rules
    position TEXT NOT NULL,           -- sorted `row col` pairs, or a drawing if pieces differ
    depth INTEGER,                    -- moves from the nearest seed; null if there is none
    degree INTEGER NOT NULL,          -- legal moves, whether or not they lead to a held state
    rim INTEGER NOT NULL,             -- 1 if some move leads to a state that is not held
    -- The least id among its rotations and reflections. Then comes the first cell of each piece
    -- that is always in play: kind by kind, ascending within a kind.
    symmetry_class INTEGER NOT NULL,
    cell_1 INTEGER NOT NULL
);
INSERT INTO states VALUES(64,'P..o/....',4,2,1,11,0);
INSERT INTO states VALUES(68,'...o/P...',3,2,0,15,4);
INSERT INTO states VALUES(69,'...o/.P..',4,3,1,14,5);
INSERT INTO states VALUES(82,'.oPo/....',3,2,0,41,2);
INSERT INTO states VALUES(84,'.o.o/P...',4,2,1,47,4);
INSERT INTO states VALUES(85,'.o.o/.P..',3,2,0,46,5);
INSERT INTO states VALUES(86,'.o.o/..P.',2,3,0,45,6);
INSERT INTO states VALUES(87,'.o.o/...P',3,1,0,44,7);
INSERT INTO states VALUES(320,'P..o/.o..',3,2,0,167,0);
INSERT INTO states VALUES(321,'.P.o/.o..',2,2,0,166,1);
INSERT INTO states VALUES(322,'..Po/.o..',1,2,0,165,2);
INSERT INTO states VALUES(324,'...o/Po..',4,2,1,163,4);
INSERT INTO states VALUES(326,'...o/.oP.',2,3,0,161,6);
INSERT INTO states VALUES(327,'...o/.o.P',3,1,0,160,7);
INSERT INTO states VALUES(336,'Po.o/.o..',0,2,0,336,0);
INSERT INTO states VALUES(340,'.o.o/Po..',1,2,0,340,4);
CREATE TABLE edges (
    -- Every move between two held states. An undirected edge has a row for each direction.
    source INTEGER NOT NULL,     -- states.id
    target INTEGER NOT NULL,     -- states.id
    from_cell INTEGER NOT NULL,  -- cells.id: where the piece starts
    to_cell INTEGER NOT NULL,    -- cells.id: where it stops
    move_kind INTEGER NOT NULL,  -- the drawn moves count from 0; `moves` names them
    PRIMARY KEY (source, target)
) WITHOUT ROWID;
INSERT INTO edges VALUES(64,68,0,4,0);
INSERT INTO edges VALUES(68,64,4,0,0);
INSERT INTO edges VALUES(68,69,4,5,0);
INSERT INTO edges VALUES(69,68,5,4,0);
INSERT INTO edges VALUES(82,64,2,0,1);
INSERT INTO edges VALUES(82,86,2,6,0);
INSERT INTO edges VALUES(84,85,4,5,0);
INSERT INTO edges VALUES(85,84,5,4,0);
INSERT INTO edges VALUES(85,86,5,6,0);
INSERT INTO edges VALUES(86,82,6,2,0);
INSERT INTO edges VALUES(86,85,6,5,0);
INSERT INTO edges VALUES(86,87,6,7,0);
INSERT INTO edges VALUES(87,86,7,6,0);
INSERT INTO edges VALUES(320,321,0,1,0);
INSERT INTO edges VALUES(320,324,0,4,0);
INSERT INTO edges VALUES(321,320,1,0,0);
INSERT INTO edges VALUES(321,322,1,2,0);
INSERT INTO edges VALUES(322,321,2,1,0);
INSERT INTO edges VALUES(322,326,2,6,0);
INSERT INTO edges VALUES(324,320,4,0,0);
INSERT INTO edges VALUES(326,68,6,4,1);
INSERT INTO edges VALUES(326,322,6,2,0);
INSERT INTO edges VALUES(326,327,6,7,0);
INSERT INTO edges VALUES(327,326,7,6,0);
INSERT INTO edges VALUES(336,322,0,2,1);
INSERT INTO edges VALUES(336,340,0,4,0);
INSERT INTO edges VALUES(340,86,4,6,1);
INSERT INTO edges VALUES(340,336,4,0,0);
CREATE TABLE seeds (
    -- The states that the region is built around.
    state INTEGER PRIMARY KEY
);
INSERT INTO seeds VALUES(336);
CREATE TABLE cells (
    -- The open squares, numbered row by row from 0. Rows and columns count from 1.
    id INTEGER PRIMARY KEY,
    row INTEGER NOT NULL,
    col INTEGER NOT NULL
);
INSERT INTO cells VALUES(0,1,1);
INSERT INTO cells VALUES(1,1,2);
INSERT INTO cells VALUES(2,1,3);
INSERT INTO cells VALUES(3,1,4);
INSERT INTO cells VALUES(4,2,1);
INSERT INTO cells VALUES(5,2,2);
INSERT INTO cells VALUES(6,2,3);
INSERT INTO cells VALUES(7,2,4);
CREATE TABLE meta (
    -- rules (JSON), radius (null if every state is held), and the totals: states, edges, rim.
    key TEXT PRIMARY KEY,
    value
);
INSERT INTO meta VALUES('rules','{"board": "2x4", "pieces": 1, "directions": 4, "jumps": "none", "kinds": [{"marks": "P", "style": "squares", "shape": [[0, 0]], "distinct": false, "line": 0}, {"marks": "o", "style": "squares", "shape": [[0, 0]], "distinct": false, "line": 0, "varies": true}], "moves": {"walk": ["P. > .P"], "eat up": ["Po. > ..P"]}, "free": []}');
INSERT INTO meta VALUES('radius',4);
INSERT INTO meta VALUES('states',16);
INSERT INTO meta VALUES('edges',28);
INSERT INTO meta VALUES('rim',4);
INSERT INTO meta VALUES('hopgraph_directed',1);
INSERT INTO meta VALUES('hopgraph_puzzle','{"start": "Po.o/.o..", "goal": ["?.??/?o??"], "pieces": "squares", "distinct": "", "directions": 4, "slides": "step", "jumps": "none", "empty": "", "wall": "", "max_moves": null, "title": "Spare one", "about": "", "moves": {"walk": ["P. > .P"], "eat up": ["Po. > ..P"]}, "free": []}');
CREATE TABLE analyses (
    -- One row for each saved analysis. The saved results are emptied when the graph grows.
    name TEXT PRIMARY KEY,  -- all_pairs, sampled_pairs, betweenness or pagerank
    details TEXT NOT NULL   -- JSON
);
INSERT INTO analyses VALUES('all_pairs','{"radius": 1, "farthest": [84, 69]}');
INSERT INTO analyses VALUES('distances:home','{"targets": ["Po.o/.o.."]}');
INSERT INTO analyses VALUES('components','{}');
CREATE TABLE pair_distances (
    -- The exact distribution saved by `distances --all-pairs`.
    moves INTEGER PRIMARY KEY,
    pairs INTEGER NOT NULL  -- held states this far apart by stored edges; ordered if directed
);
INSERT INTO pair_distances VALUES(0,0);
INSERT INTO pair_distances VALUES(1,28);
INSERT INTO pair_distances VALUES(2,31);
INSERT INTO pair_distances VALUES(3,29);
INSERT INTO pair_distances VALUES(4,18);
INSERT INTO pair_distances VALUES(5,10);
INSERT INTO pair_distances VALUES(6,3);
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
INSERT INTO centralities VALUES(64,64,0.088888888888888878403,2,NULL,NULL,NULL);
INSERT INTO centralities VALUES(68,68,0.13333333333333333148,1,NULL,NULL,NULL);
INSERT INTO centralities VALUES(69,69,0.088888888888888878403,2,NULL,NULL,NULL);
INSERT INTO centralities VALUES(82,82,0.23333333333333333703,3,NULL,NULL,NULL);
INSERT INTO centralities VALUES(84,84,0.13611111111111112714,6,NULL,NULL,NULL);
INSERT INTO centralities VALUES(85,85,0.18148148148148149361,5,NULL,NULL,NULL);
INSERT INTO centralities VALUES(86,86,0.23333333333333333703,4,NULL,NULL,NULL);
INSERT INTO centralities VALUES(87,87,0.16333333333333333037,5,NULL,NULL,NULL);
INSERT INTO centralities VALUES(320,320,0.17066666666666666096,5,NULL,NULL,NULL);
INSERT INTO centralities VALUES(321,321,0.21333333333333334702,4,NULL,NULL,NULL);
INSERT INTO centralities VALUES(322,322,0.25098039215686274161,3,NULL,NULL,NULL);
INSERT INTO centralities VALUES(324,324,0.13333333333333333148,6,NULL,NULL,NULL);
INSERT INTO centralities VALUES(326,326,0.26666666666666666296,4,NULL,NULL,NULL);
INSERT INTO centralities VALUES(327,327,0.18550724637681159645,5,NULL,NULL,NULL);
INSERT INTO centralities VALUES(336,336,0.35714285714285715078,4,NULL,NULL,NULL);
INSERT INTO centralities VALUES(340,340,0.34090909090909088385,5,NULL,NULL,NULL);
CREATE TABLE hopgraph_distances (
    -- Saved by hopgraph, and emptied when the graph grows. Read it through `saved_distances`.
    name TEXT NOT NULL,
    state INTEGER NOT NULL,  -- a state with no stored path has no row
    moves INTEGER NOT NULL,  -- stored moves from the nearest source, or to the nearest target
    PRIMARY KEY (name, state)
) WITHOUT ROWID;
INSERT INTO hopgraph_distances VALUES('home',336,0);
INSERT INTO hopgraph_distances VALUES('home',340,1);
CREATE TABLE hopgraph_components (
    -- Saved by hopgraph, and emptied when the graph grows. Read it through `components`.
    state INTEGER PRIMARY KEY,
    component INTEGER NOT NULL  -- numbered from 1, largest first
);
INSERT INTO hopgraph_components VALUES(64,3);
INSERT INTO hopgraph_components VALUES(68,3);
INSERT INTO hopgraph_components VALUES(69,3);
INSERT INTO hopgraph_components VALUES(82,2);
INSERT INTO hopgraph_components VALUES(84,2);
INSERT INTO hopgraph_components VALUES(85,2);
INSERT INTO hopgraph_components VALUES(86,2);
INSERT INTO hopgraph_components VALUES(87,2);
INSERT INTO hopgraph_components VALUES(320,1);
INSERT INTO hopgraph_components VALUES(321,1);
INSERT INTO hopgraph_components VALUES(322,1);
INSERT INTO hopgraph_components VALUES(324,1);
INSERT INTO hopgraph_components VALUES(326,1);
INSERT INTO hopgraph_components VALUES(327,1);
INSERT INTO hopgraph_components VALUES(336,4);
INSERT INTO hopgraph_components VALUES(340,4);
CREATE TABLE notes (state INTEGER, note TEXT);
INSERT INTO notes VALUES(336,'the start');
CREATE VIEW moves AS
-- The edges, by the mover's origin and landing. Free moves that come first are not shown.
SELECT edges.source, edges.target,
       a.row AS from_row, a.col AS from_col, b.row AS to_row, b.col AS to_col,
       CASE edges.move_kind WHEN 0 THEN 'walk' WHEN 1 THEN 'eat up' END AS kind
FROM edges
CROSS JOIN cells AS a ON a.id = edges.from_cell
CROSS JOIN cells AS b ON b.id = edges.to_cell
;
CREATE VIEW pieces AS
-- One row for each piece of each state. A piece that is always in play has a column in `states`.
-- A kind whose number can change has one bit of the state id for each cell, at `weight`.
WITH parts(piece, kind, mark, cell, weight) AS (VALUES
    (1, 1, 'P', NULL, NULL),
    (NULL, 2, 'o', 0, 8),
    (NULL, 2, 'o', 1, 16),
    (NULL, 2, 'o', 2, 32),
    (NULL, 2, 'o', 3, 64),
    (NULL, 2, 'o', 4, 128),
    (NULL, 2, 'o', 5, 256),
    (NULL, 2, 'o', 6, 512),
    (NULL, 2, 'o', 7, 1024)
)
SELECT states.id AS state, cells.row, cells.col, parts.piece, parts.kind, parts.mark
FROM states
CROSS JOIN parts ON parts.weight IS NULL OR states.id / parts.weight % 2
CROSS JOIN cells ON cells.id = CASE coalesce(parts.piece, 0) WHEN 0 THEN parts.cell WHEN 1 THEN states.cell_1 END
;
CREATE UNIQUE INDEX states_by_position ON states (position);
CREATE INDEX edges_by_target ON edges (target);
CREATE VIEW saved_distances AS
-- Saved by hopgraph, and emptied when the graph grows.
SELECT saved.name, saved.state, saved.moves FROM hopgraph_distances AS saved
WHERE EXISTS (SELECT 1 FROM analyses WHERE analyses.name = 'distances:' || saved.name)
;
CREATE VIEW components AS
-- Saved by hopgraph, and emptied when the graph grows.
SELECT saved.state, saved.component FROM hopgraph_components AS saved
WHERE EXISTS (SELECT 1 FROM analyses WHERE analyses.name = 'components')
;
COMMIT;
