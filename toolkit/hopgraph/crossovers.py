"""The sizes at which one way of working gives way to another.

They were measured for speed, and no answer depends on them. The tests hold the engines to that, by
setting each to its extremes on puzzles that are small enough for a naive search.
"""

# Plain Python, and then the kernels
MOVES_ONCE_LOADED = 500  # that a search looks at in plain Python, if numba is loaded already
MANY_STATES = 1 << 14  # in one layer, above which the paths through it are counted on arrays

# How states are held
MOST_LISTED = 20_000  # positions of a goal, from all of which a search may start
MOST_OWNERS = 1 << 24  # ids for which a visited set has a byte each, and no hash table
IDS_PER_STATE = 2000  # a wave packs into two bits an id once a layer holds one id in this many
FIRST_KEYS = 1 << 14  # that a registry of wide states has room for before it grows

# Informed search
MOST_BY_RULES = 20_000  # states that `reach` expands beyond the stored ones before it uses bounds
COSTLY_ROUND = 50_000  # states, above which rounds that hardly grow raise their length faster
TABLE_SIZES = 1 << 20, 1 << 24  # the most ids in one pattern database, for each stage of a search
FILLED_PER_SEARCHED = 2  # entries of such a table, in the time that one state is searched
LEAST_COVER = 0.5  # of the board; with fewer pieces the matching says as much as the tables
LEAST_SAVED = 1 << 20  # bytes; smaller tables are built in a moment, and not kept on disk

# Collections of levels
SECONDS_WORTH_A_POOL = 3.0  # of work that is waiting
SECONDS_TO_WARM_UP = 2.0  # the most that one level may have spent on loading compiled code
BATCHES_AHEAD = 2048  # that a Dask cluster is given before their results are read
