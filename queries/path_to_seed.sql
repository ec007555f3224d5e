-- A shortest path from a position back to the nearest seed.
--   :position  a held position
-- Needs: seeds
-- No search is needed: some predecessor is always one move closer to a seed. Where moves are
-- one-way, the path can be played only from the seed, which is the last row.
WITH RECURSIVE
here AS MATERIALIZED (SELECT id, depth FROM states WHERE position = :position),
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
