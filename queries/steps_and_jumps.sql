-- How many edges are steps, how many jumps, and how many slides.
-- Needs: steps and jumps
-- An undirected edge is stored in both directions, so keep one. FILTER counts without sorting.
SELECT count(*) FILTER (WHERE kind = 'step') AS steps,
       count(*) FILTER (WHERE kind = 'jump') AS jumps,
       count(*) FILTER (WHERE kind = 'slide') AS slides
FROM moves
WHERE source < target OR EXISTS (SELECT 1 FROM meta WHERE key = 'hopgraph_directed');
