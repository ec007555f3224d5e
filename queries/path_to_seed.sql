-- A shortest path from a position back to the nearest seed.
--   :position  a held position: numbers in any order of pieces, or a drawing
-- Needs: seeds
-- No search is needed: some predecessor is always one move closer to a seed. Where moves are
-- one-way, the path can be played only from the seed, which is the last row.
WITH RECURSIVE
-- Cut the text into numbers, pair them up, and sort the pairs into the canonical text.
-- In a packed key, such as 44455465, each digit is a number.
-- group_concat promises an order only as a window function.
-- Where pieces differ, the canonical text is the drawing, with / between its rows.
typed(packed, rest, n, row, col) AS (
    SELECT :position NOT GLOB '*[^0-9]*', ltrim(:position, ' ,;()[]'), 0, NULL, NULL
    UNION ALL
    SELECT packed,
           iif(packed, substr(rest, 2), ltrim(ltrim(rest, '0123456789'), ' ,;()[]' || char(9))),
           n + 1, col, CAST(iif(packed, substr(rest, 1, 1), rest) AS INTEGER)
    FROM typed WHERE rest GLOB '[0-9]*'
),
here AS MATERIALIZED (
    SELECT id, depth FROM states
    WHERE position IN (replace(replace(:position, ' ', ''), char(10), '/'), (
        SELECT group_concat(row || ' ' || col, ' ')
               OVER (ORDER BY row, col ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
        FROM typed WHERE n > 0 AND n % 2 = 0
          AND EXISTS (SELECT 1 FROM typed WHERE rest = '' AND n % 2 = 0)  -- nothing left over
    ))
),
-- An undirected graph has no index by target, and needs none: its rows go both ways.
directed(yes) AS MATERIALIZED (SELECT count(*) FROM meta WHERE key = 'hopgraph_directed'),
path(id, depth) AS (
    SELECT id, depth FROM here WHERE depth NOT NULL
    UNION ALL
    SELECT iif((SELECT yes FROM directed), (
        SELECT min(edges.source) FROM edges CROSS JOIN states ON states.id = edges.source
        WHERE edges.target = path.id AND states.depth = path.depth - 1
    ), (
        SELECT min(edges.target) FROM edges CROSS JOIN states ON states.id = edges.target
        WHERE edges.source = path.id AND states.depth = path.depth - 1
    )), depth - 1
    FROM path WHERE depth > 0
)
SELECT path.depth, position
FROM path CROSS JOIN states USING (id)
ORDER BY path.depth DESC;
