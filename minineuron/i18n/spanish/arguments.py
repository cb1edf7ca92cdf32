"""Spanish translations for errors in arguments and in training."""

CATALOG = {
    "{name} must be an integer, not {value}": "{name} debe ser un entero, no {value}",
    "{name} must be at least {n}, not {value}": "{name} debe ser al menos {n}, no {value}",
    "{name} must be at most {n:,}, not {value}": "{name} debe ser como mucho {n:,}, no {value}",
    "{name} must be 0 or more, not {value}": "{name} debe ser 0 o más, no {value}",
    "{name} must be above 0, not {value}": "{name} debe ser mayor que 0, no {value}",
    "unknown {name} {value}: choose from {choices}": (
        "valor desconocido para {name}, {value}: elige entre {choices}"
    ),
    "a {output} output stays between {low:g} and {high:g}, so it cannot reach the "
    "target {target:g}: scale the targets, or make the output linear": (
        "una salida {output} queda entre {low:g} y {high:g}, así que no alcanza el objetivo "
        "{target:g}: escala los objetivos, o usa una salida lineal"
    ),
    "each softmax target must sum to 1, as [0, 1, 0] does": (
        "cada objetivo de softmax debe sumar 1, como [0, 1, 0]"
    ),
    "training diverged in epoch {epoch}: the loss or a parameter is not finite. Use a learning "
    "rate lower than {rate:g}": (
        "el entrenamiento ha divergido en la época {epoch}: la pérdida o un parámetro no es "
        "finito. Usa una tasa de aprendizaje menor que {rate:g}"
    ),
}
