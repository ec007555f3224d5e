-- The answer of `reachable`, much sooner: half of the moves from each end.
--   :start      a held position
--   :goal       another
--   :max_moves  the most moves allowed (default: no limit)
-- `stored_moves` is by stored edges. A path past the rim may be shorter, or the only one, so there
-- hopgraph asks the rules for `moves`. The sqlite3 shell cannot, and leaves what is unknown null.
-- `meeting` is a position on a shortest path, if that is stored.
WITH RECURSIVE
asked AS MATERIALIZED (
    SELECT start.id AS start, goal.id AS goal,
           CAST(nullif(:max_moves, '') AS INTEGER) AS max_moves,
           EXISTS (SELECT 1 FROM meta WHERE key = 'hopgraph_directed') AS directed
    FROM states AS start, states AS goal WHERE start.position = :start AND goal.position = :goal
),
-- Each row carries both sides' outer layers as JSON, as in `reachable`. The side that is `near` grows,
-- and then they change places: on even moves it is the start's.
sides(moves, near, near_seen, far, far_seen) AS (
    SELECT 0, json_array(start), '[]', json_array(goal), '[]' FROM asked
    UNION ALL
    SELECT moves + 1, far, far_seen, (
        SELECT json_group_array(id) FROM (
            -- An undirected graph has no index by target, and needs none: its rows go both ways.
            SELECT target AS id FROM json_each(iif(asked.directed AND sides.moves % 2, '[]', sides.near)) AS here
            CROSS JOIN edges ON source = here.value
            UNION SELECT source FROM json_each(iif(asked.directed AND sides.moves % 2, sides.near, '[]')) AS here
            CROSS JOIN edges ON target = here.value
            EXCEPT SELECT value FROM json_each(sides.near)
            EXCEPT SELECT value FROM json_each(sides.near_seen)
        )
    ), iif(directed AND moves > 1, rtrim(near_seen, ']') || ',' || ltrim(near, '['), near)
    FROM sides, asked WHERE far != '[]' AND moves IS NOT max_moves
      AND NOT EXISTS (SELECT value FROM json_each(near) INTERSECT SELECT value FROM json_each(far))
),
found AS MATERIALIZED (
    SELECT moves, (
        SELECT value FROM json_each(near) INTERSECT SELECT value FROM json_each(far) ORDER BY 1
    ) AS meeting
    FROM sides WHERE meeting NOT NULL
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
       (SELECT position FROM states
        WHERE id = found.meeting AND found.moves = coalesce(truth.moves, found.moves)) AS meeting,
       max_moves, found.moves AS stored_moves
FROM asked, truth, verdict LEFT JOIN found;
