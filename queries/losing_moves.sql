-- The one-way moves that lose a position which could be won, earliest first.
--   :top  how many to list (default 20)
-- Needs: a goal
-- Only proved losses are listed: a state with a path to the rim may still be won beyond it.
WITH RECURSIVE
-- Where every move can be undone none loses, so the searches below start from nothing.
directed AS MATERIALIZED (SELECT 1 FROM meta WHERE key = 'hopgraph_directed'),
won(id) AS MATERIALIZED (SELECT state FROM directed CROSS JOIN hopgraph_goals),
winnable(id) AS (
    SELECT id FROM won
    UNION
    SELECT edges.source FROM winnable CROSS JOIN edges ON edges.target = winnable.id
),
undecided(id) AS (
    SELECT states.id FROM directed CROSS JOIN states WHERE states.rim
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
