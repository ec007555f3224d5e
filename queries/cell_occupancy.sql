-- How often each square is occupied.
--   :max_depth  only states this close to a seed (default: all states)
-- Needs: a board
WITH chosen AS (
    SELECT id FROM states
    WHERE nullif(:max_depth, '') IS NULL OR depth <= CAST(:max_depth AS INTEGER)
)
SELECT pieces.row, pieces.col,
       count(*) AS states,
       round(100.0 * count(*) / (SELECT count(*) FROM chosen), 2) AS percent
FROM chosen
CROSS JOIN pieces ON pieces.state = chosen.id
GROUP BY pieces.row, pieces.col
ORDER BY pieces.row, pieces.col;
