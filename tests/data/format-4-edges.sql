-- A database in format 4, with saved distances and a user's table. Every release must open it.
-- Never regenerate this file: a new format gets a new fixture beside it.
PRAGMA application_id = 1213157447;
PRAGMA user_version = 4;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE states (
    -- One row for each position held.
    id INTEGER PRIMARY KEY,           -- a rank if the rules give one, or else a row number
    position TEXT NOT NULL,           -- sorted `row col` pairs, or a drawing if pieces differ
    depth INTEGER,                    -- moves from the nearest seed; null if there is none
    degree INTEGER NOT NULL,          -- legal moves, whether or not they lead to a held state
    rim INTEGER NOT NULL,             -- 1 if some move leads to a state that is not held
    -- The least id among its rotations and reflections. Then comes the first cell of each piece
    -- that is always in play: kind by kind, ascending within a kind.
    symmetry_class INTEGER
);
INSERT INTO states VALUES(0,'Ayr',NULL,1,0,NULL);
INSERT INTO states VALUES(1,'Hull',NULL,2,0,NULL);
INSERT INTO states VALUES(2,'York',NULL,1,0,NULL);
CREATE TABLE edges (
    -- Every move between two held states. An undirected edge has a row for each direction.
    source INTEGER NOT NULL,     -- states.id
    target INTEGER NOT NULL,     -- states.id
    from_cell INTEGER,           -- cells.id: where the piece starts
    to_cell INTEGER,             -- cells.id: where it stops
    move_kind INTEGER,           -- hopgraph_move_kinds.id
    PRIMARY KEY (source, target)
) WITHOUT ROWID;
INSERT INTO edges VALUES(0,1,NULL,NULL,NULL);
INSERT INTO edges VALUES(1,0,NULL,NULL,NULL);
INSERT INTO edges VALUES(1,2,NULL,NULL,NULL);
INSERT INTO edges VALUES(2,1,NULL,NULL,NULL);
CREATE TABLE seeds (
    -- The states that the region is built around.
    state INTEGER PRIMARY KEY
);
CREATE TABLE cells (
    -- The open squares, numbered row by row from 0. Rows and columns count from 1.
    id INTEGER PRIMARY KEY,
    row INTEGER NOT NULL,
    col INTEGER NOT NULL
);
CREATE TABLE hopgraph_move_kinds (
    -- The names of the moves.
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL
);
CREATE TABLE hopgraph_goals (
    -- The held states that are no counted move from the puzzle's goal.
    state INTEGER PRIMARY KEY
);
CREATE TABLE hopgraph_edits (
    -- What another program has edited: the graph, or a saved analysis. Triggers fill this.
    part TEXT
);
CREATE TABLE meta (
    -- rules (JSON), radius (null if every state is held), and the totals: states, edges, rim.
    key TEXT PRIMARY KEY,
    value
);
INSERT INTO meta VALUES('rules','{"source": "graph", "directed": false}');
INSERT INTO meta VALUES('radius',NULL);
INSERT INTO meta VALUES('states',3);
INSERT INTO meta VALUES('edges',2);
INSERT INTO meta VALUES('rim',0);
INSERT INTO meta VALUES('hopgraph_checksum','390b7757');
CREATE TABLE analyses (
    -- One row for each saved analysis. The saved results are emptied when the graph grows.
    name TEXT PRIMARY KEY,  -- all_pairs, sampled_pairs, betweenness or pagerank
    details TEXT NOT NULL   -- JSON
);
INSERT INTO analyses VALUES('distances:near','{"sources": ["Ayr"]}');
CREATE TABLE pair_distances (
    -- The exact distribution saved by `distances --all-pairs`.
    moves INTEGER PRIMARY KEY,
    pairs INTEGER NOT NULL  -- held states this far apart by stored edges; ordered if directed
);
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
CREATE TABLE hopgraph_rows (
    -- Rows of a list of edges, for the view `moves`. If the list has further columns, this has
    -- those too, and every row. Otherwise it has only the loops and duplicates.
    source INTEGER NOT NULL,
    target INTEGER NOT NULL,
    hopgraph_row INTEGER NOT NULL, "km",  -- its place in the list, from 1
    PRIMARY KEY (source, target, hopgraph_row)
) WITHOUT ROWID;
INSERT INTO hopgraph_rows VALUES(0,1,1,4);
INSERT INTO hopgraph_rows VALUES(1,0,1,4);
INSERT INTO hopgraph_rows VALUES(1,2,2,1);
INSERT INTO hopgraph_rows VALUES(2,1,2,1);
INSERT INTO hopgraph_rows VALUES(2,2,3,0);
CREATE TABLE saved_distances (
    -- Saved by hopgraph, and emptied when the graph grows.
    name TEXT NOT NULL,
    state INTEGER NOT NULL,  -- a state with no stored path has no row
    moves INTEGER NOT NULL,  -- stored moves from the nearest source, or to the nearest target
    paths,                   -- how many shortest paths there are; from 2^63 up, as text
    PRIMARY KEY (name, state)
) WITHOUT ROWID;
INSERT INTO saved_distances VALUES('near',0,0,1);
INSERT INTO saved_distances VALUES('near',1,1,1);
INSERT INTO saved_distances VALUES('near',2,2,1);
CREATE TABLE notes(state, note);
INSERT INTO notes VALUES(0,'mine');
CREATE VIEW pieces AS
-- One row for each square that a piece covers, in each state. Pieces of a kind are interchangeable.
-- A piece that is always in play has a column in `states`. A kind whose number can change has one
-- bit of the state id for each `cell`, at `weight`, or for wide states the mark at that place.
WITH parts(piece, kind, mark, rows_down, cols_right, cell, weight) AS (VALUES
    (NULL, NULL, NULL, 0, 0, NULL, NULL)
)
SELECT states.id AS state, CAST(cells.row + parts.rows_down AS INTEGER) AS row,
       CAST(cells.col + parts.cols_right AS INTEGER) AS col, CAST(parts.piece AS INTEGER) AS piece,
       CAST(parts.kind AS INTEGER) AS kind, CAST(parts.mark AS TEXT) AS mark
FROM states
CROSS JOIN parts ON parts.weight IS NULL OR states.id / parts.weight % 2
CROSS JOIN cells ON cells.id = CASE coalesce(parts.piece, 0) WHEN 0 THEN parts.cell  END
;
CREATE UNIQUE INDEX states_by_position ON states (position);
CREATE VIEW moves AS
-- Every row of the list of edges.
SELECT source, target, NULL AS "from_row", NULL AS "from_col", NULL AS "to_row", NULL AS "to_col", NULL AS "kind", "km" AS "km" FROM hopgraph_rows
;
CREATE TRIGGER hopgraph_notes_insert_on_states AFTER INSERT ON states
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_delete_on_states AFTER DELETE ON states
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_update_on_states AFTER UPDATE OF id, position, depth, degree, rim, symmetry_class ON states
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_insert_on_edges AFTER INSERT ON edges
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_delete_on_edges AFTER DELETE ON edges
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_update_on_edges AFTER UPDATE OF source, target, from_cell, to_cell, move_kind ON edges
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_insert_on_seeds AFTER INSERT ON seeds
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_delete_on_seeds AFTER DELETE ON seeds
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_update_on_seeds AFTER UPDATE OF state ON seeds
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_insert_on_cells AFTER INSERT ON cells
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_delete_on_cells AFTER DELETE ON cells
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_update_on_cells AFTER UPDATE OF id, row, col ON cells
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_insert_on_hopgraph_goals AFTER INSERT ON hopgraph_goals
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_delete_on_hopgraph_goals AFTER DELETE ON hopgraph_goals
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_update_on_hopgraph_goals AFTER UPDATE OF state ON hopgraph_goals
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_insert_on_hopgraph_move_kinds AFTER INSERT ON hopgraph_move_kinds
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_delete_on_hopgraph_move_kinds AFTER DELETE ON hopgraph_move_kinds
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_update_on_hopgraph_move_kinds AFTER UPDATE OF id, name ON hopgraph_move_kinds
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_insert_on_hopgraph_rows AFTER INSERT ON hopgraph_rows
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_delete_on_hopgraph_rows AFTER DELETE ON hopgraph_rows
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_update_on_hopgraph_rows AFTER UPDATE OF source, target, hopgraph_row ON hopgraph_rows
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_insert_on_meta AFTER INSERT ON meta
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' WHERE NEW.key IN ('rules', 'radius', 'states', 'edges', 'rim', 'hopgraph_puzzle', 'hopgraph_directed', 'hopgraph_checksum') EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_delete_on_meta AFTER DELETE ON meta
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' WHERE OLD.key IN ('rules', 'radius', 'states', 'edges', 'rim', 'hopgraph_puzzle', 'hopgraph_directed', 'hopgraph_checksum') EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_update_on_meta AFTER UPDATE OF key, value ON meta
BEGIN INSERT INTO hopgraph_edits SELECT 'graph' WHERE OLD.key IN ('rules', 'radius', 'states', 'edges', 'rim', 'hopgraph_puzzle', 'hopgraph_directed', 'hopgraph_checksum') UNION SELECT 'graph' WHERE NEW.key IN ('rules', 'radius', 'states', 'edges', 'rim', 'hopgraph_puzzle', 'hopgraph_directed', 'hopgraph_checksum') EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_insert_on_analyses AFTER INSERT ON analyses
BEGIN INSERT INTO hopgraph_edits SELECT NEW.name EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_delete_on_analyses AFTER DELETE ON analyses
BEGIN INSERT INTO hopgraph_edits SELECT OLD.name EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_update_on_analyses AFTER UPDATE OF name, details ON analyses
BEGIN INSERT INTO hopgraph_edits SELECT OLD.name UNION SELECT NEW.name EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_insert_on_pair_distances AFTER INSERT ON pair_distances
BEGIN INSERT INTO hopgraph_edits SELECT 'all_pairs' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_delete_on_pair_distances AFTER DELETE ON pair_distances
BEGIN INSERT INTO hopgraph_edits SELECT 'all_pairs' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_update_on_pair_distances AFTER UPDATE OF moves, pairs ON pair_distances
BEGIN INSERT INTO hopgraph_edits SELECT 'all_pairs' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_insert_on_centralities AFTER INSERT ON centralities
BEGIN INSERT INTO hopgraph_edits SELECT 'all_pairs' UNION SELECT 'betweenness' UNION SELECT 'pagerank' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_delete_on_centralities AFTER DELETE ON centralities
BEGIN INSERT INTO hopgraph_edits SELECT 'all_pairs' UNION SELECT 'betweenness' UNION SELECT 'pagerank' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_update_on_centralities AFTER UPDATE OF state, twin_of ON centralities
BEGIN INSERT INTO hopgraph_edits SELECT 'all_pairs' UNION SELECT 'betweenness' UNION SELECT 'pagerank' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_insert_on_saved_distances AFTER INSERT ON saved_distances
BEGIN INSERT INTO hopgraph_edits SELECT 'distances:' || NEW.name EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_delete_on_saved_distances AFTER DELETE ON saved_distances
BEGIN INSERT INTO hopgraph_edits SELECT 'distances:' || OLD.name EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_update_on_saved_distances AFTER UPDATE OF name, state, moves, paths ON saved_distances
BEGIN INSERT INTO hopgraph_edits SELECT 'distances:' || OLD.name UNION SELECT 'distances:' || NEW.name EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_update_of_all_pairs AFTER UPDATE OF closeness, eccentricity ON centralities
BEGIN INSERT INTO hopgraph_edits SELECT 'all_pairs' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_update_of_betweenness AFTER UPDATE OF betweenness, betweenness_error ON centralities
BEGIN INSERT INTO hopgraph_edits SELECT 'betweenness' EXCEPT SELECT part FROM hopgraph_edits; END;
CREATE TRIGGER hopgraph_notes_update_of_pagerank AFTER UPDATE OF pagerank ON centralities
BEGIN INSERT INTO hopgraph_edits SELECT 'pagerank' EXCEPT SELECT part FROM hopgraph_edits; END;
COMMIT;
