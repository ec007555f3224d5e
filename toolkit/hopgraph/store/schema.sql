CREATE TABLE IF NOT EXISTS states (
    -- One row for each position held.
    id INTEGER PRIMARY KEY,           -- a rank if the rules give one, or else a row number
    position TEXT NOT NULL,           -- sorted `row col` pairs, or a drawing if pieces differ
    depth INTEGER,                    -- moves from the nearest seed; null if there is none
    degree INTEGER NOT NULL,          -- legal moves, whether or not they lead to a held state
    rim INTEGER NOT NULL,             -- 1 if some move leads to a state that is not held
    -- The least id among its rotations and reflections. Then comes the first cell of each piece
    -- that is always in play: kind by kind, ascending within a kind.
    symmetry_class INTEGER{cell_definitions}
);

CREATE TABLE IF NOT EXISTS edges (
    -- Every move between two held states. An undirected edge has a row for each direction.
    source INTEGER NOT NULL,     -- states.id
    target INTEGER NOT NULL,     -- states.id
    from_cell INTEGER,           -- cells.id: where the piece starts
    to_cell INTEGER,             -- cells.id: where it stops
    move_kind INTEGER,           -- hopgraph_move_kinds.id
    PRIMARY KEY (source, target)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS seeds (
    -- The states that the region is built around.
    state INTEGER PRIMARY KEY
);

CREATE TABLE IF NOT EXISTS cells (
    -- The open squares, numbered row by row from 0. Rows and columns count from 1.
    id INTEGER PRIMARY KEY,
    row INTEGER NOT NULL,
    col INTEGER NOT NULL
);

CREATE TABLE IF NOT EXISTS hopgraph_move_kinds (
    -- The names of the moves.
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS hopgraph_goals (
    -- The held states that are no counted move from the puzzle's goal.
    state INTEGER PRIMARY KEY
);

CREATE TABLE IF NOT EXISTS hopgraph_rows (
    -- For a list of edges, the rows behind the view `moves`: every row if the list has further
    -- columns, which this then has too, and otherwise only the loops and duplicates.
    -- For a puzzle, the other kinds of move that have the same result as an edge's own.
    source INTEGER NOT NULL,
    target INTEGER NOT NULL,
    hopgraph_row INTEGER NOT NULL,  -- its place in the list, from 1; or hopgraph_move_kinds.id
    PRIMARY KEY (source, target, hopgraph_row)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS hopgraph_edits (
    -- What another program has edited: the graph, or a saved analysis. Triggers fill this.
    part TEXT
);

CREATE TABLE IF NOT EXISTS meta (
    -- rules (JSON), radius (null if every state is held), and the totals: states, edges, rim.
    key TEXT PRIMARY KEY,
    value
);

CREATE TABLE IF NOT EXISTS analyses (
    -- One row for each saved analysis. The saved results are emptied when the graph grows.
    name TEXT PRIMARY KEY,  -- all_pairs, sampled_pairs, betweenness or pagerank
    details TEXT NOT NULL   -- JSON
);

CREATE TABLE IF NOT EXISTS pair_distances (
    -- The exact distribution saved by `distances --all-pairs`.
    moves INTEGER PRIMARY KEY,
    pairs INTEGER NOT NULL  -- held states this far apart by stored edges; ordered if directed
);

CREATE TABLE IF NOT EXISTS centralities (
    -- The scores saved by `hubs` and `distances --all-pairs`. A column is null until computed.
    state INTEGER PRIMARY KEY,
    twin_of INTEGER NOT NULL,  -- the least id among its images under the stored graph's symmetries
    closeness REAL,
    eccentricity INTEGER,
    betweenness REAL,
    betweenness_error REAL,    -- half the width of the 95% interval; 0 if exact
    pagerank REAL
);

CREATE VIEW IF NOT EXISTS moves AS
-- The edges, by the rows and columns of the mover's first square. Free moves are not shown.
SELECT edges.source, edges.target,
       a.row AS from_row, a.col AS from_col, b.row AS to_row, b.col AS to_col,
       (SELECT name FROM hopgraph_move_kinds AS kinds WHERE kinds.id = edges.move_kind) AS kind
FROM edges
LEFT JOIN cells AS a ON a.id = edges.from_cell
LEFT JOIN cells AS b ON b.id = edges.to_cell;

CREATE VIEW IF NOT EXISTS pieces AS
-- One row for each square that a piece covers, in each state. Pieces of a kind are interchangeable.
-- A piece that is always in play has a column in `states`. A kind whose number can change has one
-- bit of the state id for each `cell`, at `weight`, or for wide states the mark at that place.
WITH parts(piece, kind, mark, rows_down, cols_right, cell, weight) AS (VALUES
    {parts}
)
SELECT states.id AS state, CAST(cells.row + parts.rows_down AS INTEGER) AS row,
       CAST(cells.col + parts.cols_right AS INTEGER) AS col, CAST(parts.piece AS INTEGER) AS piece,
       CAST(parts.kind AS INTEGER) AS kind, CAST(parts.mark AS TEXT) AS mark
FROM states
CROSS JOIN parts ON parts.weight IS NULL OR {is_there}
CROSS JOIN cells ON cells.id = CASE coalesce(parts.piece, 0) WHEN 0 THEN parts.cell {cell_cases} END;
