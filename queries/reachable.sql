-- The fewest moves from start to goal, by a one-way recursive search.
--   :start      a held position
--   :goal       another
--   :max_moves  the most moves allowed (default: no limit)
-- `stored_moves` is by stored edges. A path past the rim may be shorter, or the only one, so there
-- hopgraph asks the rules for `moves`. The sqlite3 shell cannot, and leaves what is unknown null.
WITH RECURSIVE
asked AS MATERIALIZED (
    SELECT start.id AS start, goal.id AS goal,
           CAST(nullif(:max_moves, '') AS INTEGER) AS max_moves,
           EXISTS (SELECT 1 FROM meta WHERE key = 'hopgraph_directed') AS directed
    FROM states AS start, states AS goal WHERE start.position = :start AND goal.position = :goal
),
-- A recursive step sees one row, so each row carries a whole layer as JSON. `seen` has the older
-- states that a move could lead back to: in an undirected graph, only the layer before.
ball(moves, layer, seen) AS (
    SELECT 0, json_array(start), '[]' FROM asked
    UNION ALL
    SELECT moves + 1, (
        SELECT json_group_array(id) FROM (
            SELECT target AS id FROM json_each(ball.layer) AS here
            CROSS JOIN edges ON source = here.value
            EXCEPT SELECT value FROM json_each(ball.layer)
            EXCEPT SELECT value FROM json_each(ball.seen)
        )
    ), iif(directed AND moves, rtrim(seen, ']') || ',' || ltrim(layer, '['), layer)
    FROM ball, asked
    WHERE layer != '[]' AND moves IS NOT max_moves AND goal NOT IN (SELECT value FROM json_each(layer))
),
found AS MATERIALIZED (
    SELECT moves FROM ball, asked WHERE goal IN (SELECT value FROM json_each(layer))
),
-- -1 stands for no path. Free moves may follow the last counted one, and no edge shows those.
truth(moves) AS MATERIALIZED (
    SELECT iif((SELECT value FROM meta WHERE key = 'rim')
               OR (SELECT value ->> '$.free[0]' NOT NULL FROM meta WHERE key = 'rules'),
               NULL /* in hopgraph: coalesce(distance(asked.start, asked.goal), -1) */,
               coalesce(found.moves, -1))
    FROM asked LEFT JOIN found
),
verdict(reachable) AS (
    SELECT coalesce(truth.moves BETWEEN 0 AND coalesce(max_moves, truth.moves),
                    nullif(found.moves NOT NULL, 0))
    FROM asked, truth LEFT JOIN found
)
SELECT reachable, iif(reachable, truth.moves, NULL) AS moves,
       max_moves, found.moves AS stored_moves
FROM asked, truth, verdict LEFT JOIN found;
