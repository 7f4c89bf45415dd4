"""Every builtin, module member and attribute that a program may use. What is not listed is refused."""

import collections
import math


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _public(*owners: object) -> frozenset[str]:
    return frozenset(name for owner in owners for name in dir(owner) if not name.startswith("_"))


BUILTINS = _names("""
    abs all any bin bool callable chr classmethod complex dict divmod enumerate filter float format frozenset hex int
    isinstance issubclass iter len list map max min next object oct ord pow print property range repr reversed round
    set slice sorted staticmethod str sum tuple type zip
    ArithmeticError AssertionError AttributeError BaseException Exception ImportError IndexError KeyError LookupError
    NameError NotImplementedError OverflowError RuntimeError StopIteration TypeError ValueError ZeroDivisionError
""")

# Names that stand for a module without an import.
PRELOADED = {"math": "math", "np": "numpy"}

_DRAWS = _names("choice normal permutation random shuffle standard_normal uniform")

MODULES = {
    "collections": _names("Counter OrderedDict defaultdict deque"),
    "copy": _names("copy deepcopy"),
    "functools": _names("cmp_to_key partial reduce"),
    "itertools": _names("""
        accumulate chain combinations combinations_with_replacement compress count cycle dropwhile filterfalse groupby
        islice pairwise permutations product repeat starmap takewhile zip_longest
    """),
    "math": _public(math),
    "numpy": _names("""
        linalg random e inf nan newaxis pi bool_ float32 float64 floating int32 int64 integer ndarray number
        arange array asarray copy diag empty empty_like eye full full_like identity linspace meshgrid ones ones_like
        zeros zeros_like append array_split atleast_1d atleast_2d column_stack concatenate delete dstack expand_dims
        flip fliplr flipud hstack insert ndim ravel repeat reshape roll rot90 shape size split squeeze stack take tile
        transpose vstack abs absolute add ceil clip copysign divide exp fabs floor floor_divide fmod hypot log log10
        log2 maximum minimum mod multiply negative power remainder rint round around sign sqrt cbrt square subtract
        trunc arccos arcsin arctan arctan2 acos asin atan atan2 cos cosh deg2rad degrees rad2deg radians sin sinh tan
        tanh unwrap angle conj imag real cross dot einsum inner matmul outer trace vdot amax amin average bincount
        corrcoef cov cumprod cumsum diff gradient interp max mean median min percentile polyfit polyval prod ptp
        quantile std sum var all allclose any argmax argmin argsort argwhere array_equal count_nonzero flatnonzero
        isclose isfinite isin isinf isnan lexsort logical_and logical_not logical_or nonzero searchsorted sort unique
        unravel_index where
    """),
    "numpy.linalg": _names("LinAlgError det eig eigh inv lstsq matrix_power matrix_rank norm pinv qr solve svd"),
    "numpy.random": _DRAWS | _names("default_rng rand randint randn seed"),
    "random": _names("choice choices gauss randint random randrange sample seed shuffle uniform"),
    "statistics": _names("fmean mean median mode pstdev stdev variance"),
    "typing": _names("Any Callable Dict Iterable List Literal Optional Sequence Set Tuple Union"),
}

# One list for every type, so a name belongs here only if it is harmless on whatever a program can get hold of.
ATTRIBUTES = (
    _public(complex, dict, float, int, list, range, set, str, collections.Counter, collections.deque)
    | _DRAWS
    | _names("""
        __name__ args from_iterable integers move_to_end
        T all any argmax argmin argsort astype clip cumsum dot dtype fill flatten item max mean min ndim nonzero prod
        ravel repeat reshape round shape size squeeze std sum take tolist trace transpose var
        eigenvalues eigenvectors Q R S U Vh
    """)
) - {"format_map"}
