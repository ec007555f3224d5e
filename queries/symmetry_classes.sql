-- How many symmetry classes have 1, 2, 4 ... of their members held.
-- Needs: a board
-- With every state held, a small class is a position that is itself symmetric.
SELECT members, count(*) AS classes, sum(members) AS states
FROM (SELECT count(*) AS members FROM states GROUP BY symmetry_class)
GROUP BY members
ORDER BY members;
