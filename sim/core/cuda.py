"""Writes a sampling program as CUDA C, with one thread for each stream.

The text is made from the same recorded operations that the CPU runs, so no rule is written twice.
"""

from sim.core.program import Addition, Instruction, Level, Program

THREADS = 256
"""Threads in a block. It divides the streams of a shard."""

_MOST_SHARED_CELLS = 4096
_TYPES = {1: "bool", 16: "u32", 32: "u32", 64: "u64"}
_STORED = {16: "unsigned short", 32: "u32", 64: "u64"}
_FORMS = {
    "add": "{0} + {1}",
    "sub": "{0} - {1}",
    "mul": "{0} * {1}",
    "and": "{0} & {1}",
    "or": "{0} | {1}",
    "xor": "{0} ^ {1}",
    "shl": "{0} << {1}",
    "shr": "{0} >> {1}",
    "bit": "1u << {0}",
    "eq": "{0} == {1}",
    "ne": "{0} != {1}",
    "lt": "{0} < {1}",
    "le": "{0} <= {1}",
    "min": "{0} < {1} ? {0} : {1}",
    "max": "{0} < {1} ? {1} : {0}",
    "select": "{0} ? {1} : {2}",
    "resize": "{0}",
    "popcount": "__popcll({0})",
    "stream": "first + (u64)blockIdx.x * blockDim.x + threadIdx.x",
}
_MAY_OVERFLOW = ("add", "sub", "mul", "shl", "resize")


def source(program: Program) -> str:
    """`deal(first stream, each input, output)`. 16-bit values live in 32-bit registers."""
    cells = len(program.new_output())
    # A block gathers its counts in shared memory, if they fit, to spare the global atomics.
    is_shared = cells <= _MOST_SHARED_CELLS
    counts = "gathered" if is_shared else "output"
    each_cell = f"for (u32 cell = threadIdx.x; cell < {cells}; cell += blockDim.x)"
    tables = {name: f"table{number}" for number, name in enumerate(program.inputs)}
    inputs = "".join(
        f"const {_STORED[program.inputs[it]]}* __restrict__ {tables[it]}, " for it in tables
    )
    summed = {number: it for number, it in enumerate(program.additions) if it.cell is None}

    def computed(level: Level) -> list[str]:
        return [
            f"const {_TYPES[it.bits]} v{number} = {_expression(it, tables)};"
            for number, it in enumerate(program.instructions)
            if it.level == level and it.op != "carried"
        ]

    def kind(number: int) -> str:
        return _TYPES[program.instructions[number].bits]

    lines = ["typedef unsigned int u32;", "typedef unsigned long long u64;"]
    lines.append(f'extern "C" __global__ void deal(u64 first, {inputs}u64* output) {{')
    if is_shared:
        lines += [
            f"__shared__ u64 gathered[{cells}];",
            f"{each_cell} gathered[cell] = 0;",
            "__syncthreads();",
        ]
    lines += computed(Level.FIXED) + computed(Level.OUTER)
    lines += [f"{kind(now)} v{now} = v{first};" for now, first, _ in program.carries]
    lines += [f"{'u32' if it.amount is None else 'u64'} sum{n} = 0;" for n, it in summed.items()]
    lines += ["while (true) {", *computed(Level.STEP)]
    for number, it in enumerate(program.additions):
        scatter = f"atomicAdd({counts} + {it.offset} + v{it.cell}, (u64){_amount(it)})"
        lines.append(
            f"if (v{it.when}) {f'sum{number} += {_amount(it)}' if number in summed else scatter};"
        )
    lines.append(f"if (!v{program.again}) break;")
    # One carried value can follow from another, so all are read before any is written.
    lines += [f"const {kind(now)} next{now} = v{later};" for now, _, later in program.carries]
    lines += [*(f"v{now} = next{now};" for now, _, _ in program.carries), "}"]
    lines += [
        f"if (sum{n}) atomicAdd({counts} + {it.offset}, (u64)sum{n});" for n, it in summed.items()
    ]
    if is_shared:
        lines += [
            "__syncthreads();",
            f"{each_cell} if (gathered[cell]) atomicAdd(output + cell, gathered[cell]);",
        ]
    return "\n".join([*lines, "}", ""])


def _amount(addition: Addition) -> str:
    return "1" if addition.amount is None else f"v{addition.amount}"


def _expression(instruction: Instruction, tables: dict[str, str]) -> str:
    op, bits, args, detail, _ = instruction
    names = [f"v{arg}" for arg in args]
    match op:
        case "constant":
            return f"{detail}{'ull' if bits == 64 else 'u'}"
        case "entry":
            return f"{tables[detail[0]]}[{detail[1]}]"
        case "gather":
            return f"{tables[detail]}[{names[0]}]"
        case "mulhi":
            return ("{0} * {1} >> 16" if bits == 16 else "__umulhi({0}, {1})").format(*names)
        case "popcount" if bits < 64:
            return f"__popc({names[0]})"
    text = _FORMS[op].format(*names)
    return f"({text}) & {(1 << bits) - 1}u" if bits < 32 and op in _MAY_OVERFLOW else text
