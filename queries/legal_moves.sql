-- The stored moves from a position, and where each leads.
--   :position  a held position
-- A state on the rim has further moves, to states that are not held.
WITH here AS MATERIALIZED (SELECT id, depth FROM states WHERE position = :position)
SELECT moves.from_row, moves.from_col, moves.to_row, moves.to_col, moves.kind,
       states.position AS result, states.depth
FROM here
CROSS JOIN moves ON moves.source = here.id
CROSS JOIN states ON states.id = moves.target
ORDER BY moves.from_row, moves.from_col, moves.to_row, moves.to_col, moves.target;
