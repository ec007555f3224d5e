-- How many shortest paths lead from the nearest seeds to a position.
--   :position  a held position
-- Needs: seeds
-- The count is exact. One too large for SQLite's integers is given as text, with all its digits.
-- A recursive step cannot aggregate over rows, and listing the paths would take for ever. So each
-- row carries a whole layer as JSON, and a subquery adds up the paths to each state.
WITH RECURSIVE
here AS MATERIALIZED (SELECT id, depth FROM states WHERE position = :position),
-- An undirected graph has no index by target, and needs none: its rows go both ways.
directed(yes) AS MATERIALIZED (SELECT count(*) FROM meta WHERE key = 'hopgraph_directed'),
-- A layer lists [state, place, amount], which stands for amount * 1000000000^place paths.
-- Each move carries the billions to the next place, so no sum overflows.
carries(carry) AS (VALUES (0), (1)),
layers(depth, amounts) AS (
    SELECT depth, json_array(json_array(id, 0, 1)) FROM here WHERE depth NOT NULL
    UNION ALL
    SELECT depth - 1, (
        SELECT json_group_array(json_array(state, place, amount)) FROM (
            SELECT states.id AS state, layer.place + carries.carry AS place,
                   sum(iif(carries.carry, layer.amount / 1000000000, layer.amount % 1000000000))
                       AS amount
            FROM (
                SELECT value ->> 0 AS state, value ->> 1 AS place, value ->> 2 AS amount
                FROM json_each(layers.amounts)
            ) AS layer
            CROSS JOIN carries ON NOT carries.carry OR layer.amount >= 1000000000
            CROSS JOIN json_each(iif(
                (SELECT yes FROM directed),
                (SELECT json_group_array(source) FROM edges WHERE target = layer.state),
                (SELECT json_group_array(target) FROM edges WHERE source = layer.state)
            )) AS earlier
            CROSS JOIN states ON states.id = earlier.value AND states.depth = layers.depth - 1
            GROUP BY 1, 2
        )
    )
    FROM layers WHERE depth > 0
),
totals(place, amount) AS MATERIALIZED (
    SELECT value ->> 1, sum(value ->> 2) FROM layers, json_each(amounts) WHERE depth = 0 GROUP BY 1
),
-- Write the total out nine digits at a time, from the lowest place up.
written(place, amount, digits) AS (
    SELECT place, amount, '' FROM totals WHERE place = 0
    UNION ALL
    SELECT written.place + 1, written.amount / 1000000000 + coalesce(totals.amount, 0),
           printf('%09d', written.amount % 1000000000) || digits
    FROM written LEFT JOIN totals ON totals.place = written.place + 1
    WHERE written.amount > 0 OR written.place <= (SELECT max(place) FROM totals)
),
total(digits) AS (SELECT ltrim(digits, '0') FROM written ORDER BY place DESC LIMIT 1)
SELECT here.depth AS moves,
       iif(CAST(digits AS INTEGER) || '' = digits, CAST(digits AS INTEGER), digits) AS paths
FROM here CROSS JOIN total;
