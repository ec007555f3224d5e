-- The one-way moves that lose a position which could be won, earliest first.
--   :top  how many to list (default 20)
-- Needs: a goal
-- Only proved losses are listed: a state with a path to the rim may still be won beyond it.
WITH RECURSIVE
-- The puzzle's goals, each a canonical text, a drawing with ? in it, or a count such as o=1.
-- Where every move can be undone none loses, so the searches below start from nothing.
goals(goal, stride) AS MATERIALIZED (
    SELECT part.value, instr(part.value || '/', '/')
    FROM meta, json_each(meta.value, '$.goal') AS part
    WHERE meta.key = 'hopgraph_puzzle'
      AND EXISTS (SELECT 1 FROM meta WHERE key = 'hopgraph_directed')
),
won(id) AS (
    SELECT states.id FROM goals CROSS JOIN states
    WHERE CASE
        WHEN states.position NOT LIKE '% %' THEN iif(
            goals.goal LIKE '_=%',
            length(position) - length(replace(position, substr(goals.goal, 1, 1), ''))
                = CAST(substr(goals.goal, 3) AS INTEGER),
            position GLOB replace(goals.goal, '*', '[*]')
        )
        -- A fixed number of identical pieces has rows and columns for its text. No move changes
        -- a count of those, so none loses it.
        WHEN goals.goal LIKE '_=%' THEN 0
        WHEN goals.goal LIKE '% %' THEN position = goals.goal
        ELSE (
            SELECT total(asked = '.') = 0
               AND total(asked = 'o') = length(goals.goal) - length(replace(goals.goal, 'o', ''))
            FROM (
                SELECT substr(goals.goal, (pieces.row - 1) * goals.stride + pieces.col, 1) AS asked
                FROM pieces WHERE state = states.id
            )
        )
    END
),
winnable(id) AS (
    SELECT id FROM won
    UNION
    SELECT edges.source FROM winnable CROSS JOIN edges ON edges.target = winnable.id
),
undecided(id) AS (
    SELECT states.id FROM goals CROSS JOIN states WHERE states.rim
    UNION
    SELECT edges.source FROM undecided CROSS JOIN edges ON edges.target = undecided.id
)
SELECT here.position, here.depth,
       moves.from_row, moves.from_col, moves.to_row, moves.to_col, moves.kind,
       there.position AS result
FROM winnable
CROSS JOIN moves ON moves.source = winnable.id
CROSS JOIN states AS here ON here.id = moves.source
CROSS JOIN states AS there ON there.id = moves.target
-- Once the goal is reached, the game is over.
WHERE moves.source NOT IN won AND moves.target NOT IN winnable AND moves.target NOT IN undecided
ORDER BY here.depth NULLS LAST, moves.source, moves.target
LIMIT coalesce(CAST(nullif(:top, '') AS INTEGER), 20);
