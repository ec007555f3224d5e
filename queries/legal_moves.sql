-- The stored moves from a position, and where each leads.
--   :position  a held position, its pieces in any order
-- A state on the rim has further moves, to states that are not held.
WITH RECURSIVE
-- Cut the text into numbers, pair them up, and sort the pairs into the canonical text.
typed(rest, n, row, col) AS (
    SELECT ltrim(:position, ' ,;()[]'), 0, NULL, NULL
    UNION ALL
    SELECT ltrim(ltrim(rest, '0123456789'), ' ,;()[]'), n + 1, col, CAST(rest AS INTEGER)
    FROM typed WHERE rest GLOB '[0-9]*'
),
here AS MATERIALIZED (
    SELECT id, depth FROM states WHERE position = (
        SELECT group_concat(row || ' ' || col, ' ')
        FROM (SELECT row, col FROM typed WHERE n > 0 AND (n % 2 = 0 OR rest = '') ORDER BY 1, 2)
    )
)
SELECT from_row, from_col, to_row, to_col, kind, states.position AS result, states.depth
FROM here
CROSS JOIN moves ON moves.source = here.id
CROSS JOIN states ON states.id = moves.target
ORDER BY from_row, from_col, to_row, to_col;
