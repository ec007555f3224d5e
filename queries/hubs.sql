-- The states with the most legal moves, one for each symmetry class.
--   :top  how many to list (default 10)
-- Many states tie on degree. `hopgraph hubs` breaks the ties, and has other measures.
-- Beside min(), SQLite takes the other columns from the row that has the minimum.
SELECT min(id) AS id, position, degree, count(*) AS held_in_class
FROM states
GROUP BY coalesce(symmetry_class, id)
ORDER BY degree DESC, id
LIMIT coalesce(CAST(nullif(:top, '') AS INTEGER), 10);
