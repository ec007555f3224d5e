
CREATE VIEW IF NOT EXISTS moves AS
-- The edges, by the mover's origin and landing. Free moves that come first are not shown.
SELECT edges.source, edges.target,
       a.row AS from_row, a.col AS from_col, b.row AS to_row, b.col AS to_col,
       CASE edges.move_kind {kind_cases} END AS kind
FROM edges
CROSS JOIN cells AS a ON a.id = edges.from_cell
CROSS JOIN cells AS b ON b.id = edges.to_cell;

CREATE VIEW IF NOT EXISTS pieces AS
-- One row for each piece of each state. A piece that is always in play has a column in `states`.
-- A kind whose number can change has one bit of the state id for each cell, at `weight`.
WITH parts(piece, kind, mark, cell, weight) AS (VALUES
    {parts}
)
SELECT states.id AS state, cells.row, cells.col, parts.piece, parts.kind, parts.mark
FROM states
CROSS JOIN parts ON parts.weight IS NULL OR states.id / parts.weight % 2
CROSS JOIN cells ON cells.id = CASE coalesce(parts.piece, 0) WHEN 0 THEN parts.cell {cell_cases} END;
