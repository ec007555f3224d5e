-- The answer of `reachable`, much sooner: half of the moves from each end.
--   :start      a held position: numbers in any order of pieces, or a drawing
--   :goal       another
--   :max_moves  the most moves allowed (default 8, whatever the puzzle)
-- `moves` is null if there is no path within `max_moves`; `meeting` is a position on a shortest one.
WITH RECURSIVE
-- Cut the text into numbers, pair them up, and sort the pairs into the canonical text.
-- In a packed key, such as 44455465, each digit is a number.
-- group_concat promises an order only as a window function.
-- Where pieces differ, the canonical text is the drawing, with / between its rows.
start_text(packed, rest, n, row, col) AS (
    SELECT :start NOT GLOB '*[^0-9]*', ltrim(:start, ' ,;()[]'), 0, NULL, NULL
    UNION ALL
    SELECT packed,
           iif(packed, substr(rest, 2), ltrim(ltrim(rest, '0123456789'), ' ,;()[]' || char(9))),
           n + 1, col, CAST(iif(packed, substr(rest, 1, 1), rest) AS INTEGER)
    FROM start_text WHERE rest GLOB '[0-9]*'
),
start AS MATERIALIZED (
    SELECT id, depth FROM states
    WHERE position IN (replace(replace(:start, ' ', ''), char(10), '/'), (
        SELECT group_concat(row || ' ' || col, ' ')
               OVER (ORDER BY row, col ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
        FROM start_text WHERE n > 0 AND n % 2 = 0
          AND EXISTS (SELECT 1 FROM start_text WHERE rest = '' AND n % 2 = 0)  -- nothing left over
    ))
),
goal_text(packed, rest, n, row, col) AS (
    SELECT :goal NOT GLOB '*[^0-9]*', ltrim(:goal, ' ,;()[]'), 0, NULL, NULL
    UNION ALL
    SELECT packed,
           iif(packed, substr(rest, 2), ltrim(ltrim(rest, '0123456789'), ' ,;()[]' || char(9))),
           n + 1, col, CAST(iif(packed, substr(rest, 1, 1), rest) AS INTEGER)
    FROM goal_text WHERE rest GLOB '[0-9]*'
),
goal AS MATERIALIZED (
    SELECT id, depth FROM states
    WHERE position IN (replace(replace(:goal, ' ', ''), char(10), '/'), (
        SELECT group_concat(row || ' ' || col, ' ')
               OVER (ORDER BY row, col ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
        FROM goal_text WHERE n > 0 AND n % 2 = 0
          AND EXISTS (SELECT 1 FROM goal_text WHERE rest = '' AND n % 2 = 0)  -- nothing left over
    ))
),
asked(max_moves) AS (SELECT coalesce(CAST(nullif(:max_moves, '') AS INTEGER), 8)),
-- A state comes up again at each later move, so a generous limit is slow. No shortest path has
-- more moves than there are states.
allowed(moves) AS (
    SELECT min(asked.max_moves, meta.value) FROM asked, meta WHERE key = 'states'
),
forward(id, moves) AS (
    SELECT id, 0 FROM start
    UNION
    SELECT edges.target, forward.moves + 1
    FROM forward CROSS JOIN edges ON edges.source = forward.id
    WHERE forward.moves < (SELECT moves - moves / 2 FROM allowed)
),
-- An undirected graph has no index by target, and needs none: its rows go both ways.
directed(yes) AS MATERIALIZED (SELECT count(*) FROM meta WHERE key = 'hopgraph_directed'),
backward(id, moves) AS (
    SELECT id, 0 FROM goal
    UNION
    SELECT edges.target, backward.moves + 1
    FROM backward CROSS JOIN edges ON edges.source = backward.id
    WHERE backward.moves < (SELECT moves / 2 FROM allowed, directed WHERE NOT yes)
    UNION
    SELECT edges.source, backward.moves + 1
    FROM backward CROSS JOIN edges ON edges.target = backward.id
    WHERE backward.moves < (SELECT moves / 2 FROM allowed, directed WHERE yes)
),
best AS (
    SELECT id, ahead.moves + behind.moves AS moves
    FROM (SELECT id, min(moves) AS moves FROM forward GROUP BY id) AS ahead
    JOIN (SELECT id, min(moves) AS moves FROM backward GROUP BY id) AS behind USING (id)
    ORDER BY 2, abs(ahead.moves - behind.moves), id
    LIMIT 1
)
SELECT moves NOT NULL AS reachable, moves,
       (SELECT position FROM states WHERE states.id = best.id) AS meeting, max_moves
FROM start, goal, asked LEFT JOIN best;
