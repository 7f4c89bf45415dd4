"""What one program may use."""

MAX_PROGRAM_CHARS = 20_000
MAX_PRELUDE_CHARS = 200_000
MAX_SYNTAX_DEPTH = 100  # levels of the syntax tree; each `elif` and each `+` in a chain is one

CPU_SECONDS = 1.0
MEMORY_BYTES = 512 * 2**20  # address space, of which Python and NumPy take about a quarter
MAX_CALLS = 10_000

KEPT_OUTPUT_CHARS = 4_000
MAX_OUTPUT_CHARS = 100_000
MAX_ERROR_CHARS = 1_000

MAX_VALUE_SIZE = 20_000  # items plus characters, in the arguments of one call
MAX_VALUE_DEPTH = 20
MAX_NUMBER = 1e100  # small enough that skills can square it without overflow
MAX_MESSAGE_BYTES = 2**22  # above the JSON of any value within the limits

OUT_OF_TIME = "the program computed for too long; look for an endless loop or a huge number"
