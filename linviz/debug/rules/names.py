"""What people call things. A name is only a hint: it orders the guesses, and the numbers decide among them."""

import re

_WORDS = {
    "weights": r"w|ws|wt|wts|weights?|weigths?|wieghts?|thetas?|th|betas?|coefs?|coeffs?|coefficients?|params?"
    r"|parameters|pesos?|poids|slope|m",
    "bias": r"b|bias|biases|intercept|offset|threshold|umbral",
    "points": r"x|xs|data|dataset|datas|inputs?|features?|samples?|points?|examples?|patterns?|train|training|matrix"
    r"|mat|df|rows|table|vectors|xtrain|trainx|tx|instances|observations|records",
    "labels": r"y|ys|labels?|targets?|t|outputs?|class|classes|answers?|desired|expected|ytrain|trainy|truth|results?",
    "rate": r"lr|rate|eta|alpha|learning|step|stepsize|lrate|gamma|speed|ro|rho|mu|nu|learn",
    "epochs": r"epochs?|iters?|iterations?|niter|maxiter|steps|rounds|passes|max|updates|loops?|cycles|times|itr|limit",
    "components": r"k|components?|comp|comps|pcs?|top|keep|reduced|rank|axes",
    "count": r"n|num|no|number|size|nb|amount|len|count|length",
    "width": r"dim|dims|dimensions?|dimensionality|variables|attributes|cols|columns",
    "tolerance": r"tol|tolerance|eps|epsilon|precision|delta|error",
    "penalty": r"lambda|lamb|lam|lmbda|lamda|lmd|reg|regularization|regularisation|l2|decay|penalty",
    "switch": r"verbose|plot|show|debug|draw|display|log|print|animate|save|visualize",
    "by-product": r"grad|grads|gradient|gradients|dw|db|delta|derivative|old|prev|previous|last|history|hist|errors?"
    r"|err|cost|costs|loss|losses|count|counter|mistakes|sum|total|temp|tmp|best|pocket|avg|average|averaged|velocity"
    r"|acc|accuracy|epoch|iter|iteration|iterations|updates|test|val|valid|mean|std|pred|predictions?|hat|diff|new",
    "learner": r"fit|train|training|learn|learning|perceptron|pla|pocket|descent|ascent|gd|sgd|adaline|pegasos|pca"
    r"|oja|power|optimize|optimise|regression|svm|components?",
    "bystander": r"plot|draw|show|predict|test|testing|evaluate|accuracy|score|cost|loss|load|read|generate|print|main"
    r"|error|cross|validation|data|normalize|standardize|demo",
}
_FAMILIES = {
    "hinge": r"svm|hinge|pegasos",
    "logistic": r"logistic|logreg|sigmoid|logit|expit|bce",
    "least-squares": r"adaline|linear.?reg|least.?squares|lms|widrow|mse\b|delta.?rule",
    "perceptron": r"perceptron|\bpla\b|pocket",
}


def words(name: str) -> list[str]:
    """Of the last part of a path: `self.initialWeights_2` has initial and weights."""
    return [word.lower() for word in re.findall(r"l2|[A-Z]+(?![a-z])|[A-Z]?[a-z]+", last_name(name))]


def last_name(path: str) -> str:
    return next(reversed(re.findall(r"[^\W\d]\w*", path)), "")


def assignment_to(path: str) -> re.Pattern[str]:
    """It matches a line that gives the variable a value, or any part of it."""
    return re.compile(rf"^(\s*(for|if|else)\b.*:)?[^#=(]*\b{re.escape(last_name(path))}\b[^=(]*(?<![=!<>])=(?!=)")


def suggests(name: str, role: str) -> bool:
    if role == "bias" and re.fullmatch(r"(w|th|theta|beta|weight)_?(0|zero)_?", last_name(name), re.IGNORECASE):
        return True
    return any(re.fullmatch(_WORDS[role], word) for word in words(name))


def family_named(*texts: str) -> str | None:
    """The family that the first text to mention any mentions most."""
    for text in texts:
        counts = {family: len(re.findall(pattern, text, re.IGNORECASE)) for family, pattern in _FAMILIES.items()}
        if any(counts.values()):
            return max(counts, key=lambda family: counts[family])
    return None
