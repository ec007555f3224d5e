-- Starts by their moves to the goal and their shortest paths, hardest first.
--   :moves  only the starts that need this many moves
--   :paths  only the starts that have this many shortest paths
--   :top    how many to list (default all)
--   :to     a held position to use as the goal
-- Needs: an end
-- Needs: every shortest path
-- A database without a goal measures to its seeds. One start stands for the `twins` of its symmetry
-- class that have the same numbers. From 10^18 up, `paths` is null.
-- A recursive step cannot aggregate over rows, so each row carries a whole layer of a backward
-- breadth-first search, as the members of a JSON object: "state":paths, and so on.
WITH RECURSIVE
given(moves, paths, position, directed, has_goal) AS MATERIALIZED (
    SELECT CAST(nullif(:moves, '') AS INTEGER), CAST(nullif(:paths, '') AS INTEGER), nullif(:to, ''),
           (SELECT count(*) FROM meta WHERE key = 'hopgraph_directed'),
           (SELECT count(meta.value ->> 'goal') FROM meta WHERE key = 'hopgraph_puzzle')
),
ends(state) AS MATERIALIZED (
    SELECT states.id FROM given CROSS JOIN states ON states.position = given.position
    UNION ALL
    SELECT won.state FROM given CROSS JOIN hopgraph_goals AS won
    WHERE given.position IS NULL AND given.has_goal
    UNION ALL
    SELECT seeds.state FROM given CROSS JOIN seeds
    WHERE given.position IS NULL AND NOT given.has_goal
),
-- `earlier` has the layers that a move could lead back to: one if undirected, and otherwise all.
layers(moves, layer, earlier) AS (
    SELECT 0, (SELECT group_concat('"' || state || '":1') FROM ends), '' FROM given
    -- With a rim, the shortest paths are sure to be held only in a ball around the ends.
    WHERE NOT (SELECT CAST(meta.value AS INTEGER) FROM meta WHERE key = 'rim')
       OR NOT given.directed
          AND NOT EXISTS (SELECT state FROM ends EXCEPT SELECT state FROM seeds)
          AND NOT EXISTS (SELECT state FROM seeds EXCEPT SELECT state FROM ends)
    UNION ALL
    SELECT layers.moves + 1, (
        SELECT group_concat('"' || state || '":' || paths) FROM (
            -- Adding in two halves keeps `sum` from overflowing.
            SELECT state, min(sum(paths / 1000000000) * 1000000000 + sum(paths % 1000000000),
                              1000000000000000000) AS paths
            FROM (
                SELECT edges.source AS state, later.value AS paths
                FROM json_each('{' || iif(given.directed, layers.layer, '') || '}') AS later
                CROSS JOIN edges ON edges.target = CAST(later.key AS INTEGER)
                UNION ALL
                SELECT edges.target, later.value
                FROM json_each('{' || iif(given.directed, '', layers.layer) || '}') AS later
                CROSS JOIN edges ON edges.source = CAST(later.key AS INTEGER)
                UNION ALL
                SELECT CAST(key AS INTEGER), NULL
                FROM json_each('{' || layers.earlier || layers.layer || '}')
            )
            GROUP BY state HAVING count(paths) = count(*)
        )
    ), iif(given.directed, layers.earlier, '') || layers.layer || ','
    FROM layers CROSS JOIN given
    WHERE layers.layer NOT NULL AND layers.moves IS NOT given.moves
),
classes(state, moves, paths, twins) AS (
    SELECT min(states.id), layers.moves, found.value, count(*)
    FROM given
    CROSS JOIN layers ON coalesce(layers.moves = given.moves, layers.moves > 0)
    CROSS JOIN json_each('{' || layers.layer || '}') AS found
        ON coalesce(found.value = given.paths, 1)
    CROSS JOIN states ON states.id = CAST(found.key AS INTEGER)
    GROUP BY 2, 3, coalesce(states.symmetry_class, states.id)
)
SELECT states.position, classes.moves, nullif(classes.paths, 1000000000000000000) AS paths,
       classes.twins
FROM classes CROSS JOIN states ON states.id = classes.state
ORDER BY classes.moves DESC, classes.paths, classes.state
LIMIT coalesce(CAST(nullif(:top, '') AS INTEGER), -1);
