-- How many states have each number of legal moves.
SELECT degree,
       count(*) AS states,
       round(100.0 * count(*) / sum(count(*)) OVER (), 2) AS percent
FROM states
GROUP BY degree
ORDER BY degree;
