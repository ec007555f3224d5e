-- Starts by their moves to the goal and their shortest paths, hardest first.
--   :moves  only the starts that need this many moves
--   :paths  only the starts that have this many shortest paths
--   :top    how many to list (default all)
--   :to     a held position to use as the goal
-- Needs: an end
-- Needs: every shortest path
-- Needs: the puzzle's goal where moves are free
-- A database without a goal measures to its seeds. From 10^18 up, `paths` is null.
-- If the goal is symmetric, one start stands for its `twins`: its rotations and reflections.
-- A recursive step cannot aggregate over rows, so each row carries a whole layer of a backward
-- breadth-first search, as the members of a JSON object: "state":paths, and so on.
WITH RECURSIVE
given(moves, paths, position, directed, has_goal, has_rim, has_free_moves) AS MATERIALIZED (
    SELECT CAST(nullif(:moves, '') AS INTEGER), CAST(nullif(:paths, '') AS INTEGER), nullif(:to, ''),
           (SELECT count(*) FROM meta WHERE key = 'hopgraph_directed'),
           (SELECT count(meta.value ->> 'goal') FROM meta WHERE key = 'hopgraph_puzzle'),
           (SELECT CAST(meta.value AS INTEGER) FROM meta WHERE key = 'rim'),
           (SELECT count(meta.value ->> '$.free[0]') FROM meta WHERE key = 'rules')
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
    WHERE (NOT given.has_rim
           OR NOT given.directed
              AND NOT EXISTS (SELECT state FROM ends EXCEPT SELECT state FROM seeds)
              AND NOT EXISTS (SELECT state FROM seeds EXCEPT SELECT state FROM ends))
      -- Free moves may follow the last counted one, and only `hopgraph_goals` allows for those.
      AND (given.has_goal AND given.position IS NULL OR NOT given.has_free_moves)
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
-- A start's image is the same level only if the goal's image is the goal. With no rim, the image of
-- a solution is held whenever its start is, so it is enough that every held image of an end is one.
symmetric(yes) AS MATERIALIZED (
    SELECT NOT given.has_rim AND NOT EXISTS (
        SELECT 1 FROM states
        WHERE states.symmetry_class IN (
            SELECT won.symmetry_class FROM ends CROSS JOIN states AS won ON won.id = ends.state
        ) AND states.id NOT IN (SELECT state FROM ends)
    ) FROM given
),
classes(state, moves, paths, twins) AS (
    SELECT min(states.id), layers.moves, found.value, count(*)
    FROM given CROSS JOIN symmetric
    CROSS JOIN layers ON coalesce(layers.moves = given.moves, layers.moves > 0)
    CROSS JOIN json_each('{' || layers.layer || '}') AS found
        ON coalesce(found.value = given.paths, 1)
    CROSS JOIN states ON states.id = CAST(found.key AS INTEGER)
    GROUP BY 2, 3, coalesce(iif(symmetric.yes, states.symmetry_class, NULL), states.id)
)
SELECT states.position, classes.moves, nullif(classes.paths, 1000000000000000000) AS paths,
       classes.twins
FROM classes CROSS JOIN states ON states.id = classes.state
ORDER BY classes.moves DESC, classes.paths, classes.state
LIMIT coalesce(CAST(nullif(:top, '') AS INTEGER), -1);
