-- How many edges are steps, and how many are jumps.
-- Every edge is stored in both directions, so keep one. FILTER counts without sorting the rows.
SELECT count(*) FILTER (WHERE kind = 'step') AS steps,
       count(*) FILTER (WHERE kind = 'jump') AS jumps
FROM moves
WHERE source < target;
