"""Spanish translations for the backpropagation lesson and its verdicts."""

CATALOG = {
    # The lesson
    "A {shape} net learns {data}, at learning rate {rate:g}.": (
        "Una red {shape} se entrena con {data}. La tasa de aprendizaje es {rate:g}."
    ),
    "input ({row}) with target {target}": "la entrada ({row}) y el objetivo {target}",
    "a table of {n} rows, in batches of {batch}": "una tabla de {n} filas, en lotes de {batch}",
    "The error is {error}, and the biases are frozen.": (
        "El error es {error}, y los sesgos quedan fijos."
    ),
    "The error is {error}, and the biases learn too.": (
        "El error es {error}, y los sesgos también se ajustan."
    ),
    "(target - output)^2 / 2": "(objetivo - salida)^2 / 2",
    "cross-entropy": "la entropía cruzada",
    "One epoch in {n} is shown: --every changes that.": (
        "Se muestra una época de cada {n}; cámbialo con --every."
    ),
    "epoch {n}": "época {n}",
    "row {n}": "fila {n}",
    "mean error": "error medio",
    "summary": "resumen",
    "Press Enter to continue, or q to quit.": "Pulsa Intro para seguir, o q para salir.",
    "Try next:": "Prueba ahora:",
    "see the calculation": "ver los cálculos",
    "edit the weights": "editar los pesos",
    "learn all of XOR": "aprender toda la XOR",
    "watch a larger net": "ver una red mayor",
    # Errors in the arguments
    "weight": "peso",
    "biases": "sesgos",
    "a {shape} net has {expected}, not {n}": "una red {shape} tiene {expected}, no {n}",
    "{surface} takes two of the trainable weights, as in w5,w6: {names}": (
        # {surface} is the name of the option that plots the error surface.
        "{surface} necesita dos de los pesos entrenables, como en w5,w6: {names}"
    ),
    # Verdicts
    "verdict": "veredicto",
    "learned": "ha aprendido",
    "still improving": "sigue mejorando",
    "stuck": "se ha estancado",
    "diverged": "diverge",
    "partly learned": "ha aprendido en parte",
    "overfitting": "hay sobreajuste",
    "unproven": "sin demostrar",  # The test score is not significantly above the baseline.
    "interrupted": "interrumpido",
    "cycle": "ciclo",  # A perceptron's parameters repeat.
    "limit": "límite",  # The epoch limit was reached.
    "test rows": "filas de prueba",
    "training rows": "filas de entrenamiento",
    "That is no better than the baseline.": "No supera al modelo de referencia.",
    "Its recall is 0 for {names}.": "No acierta ninguna fila de {names}.",
    "The training score is significantly higher. Try more rows.": (
        "El resultado es claramente mejor en las filas de entrenamiento. Prueba con más filas."
    ),
    "The worst output is {distance:.2g} from its target.": (
        "La peor salida queda a {distance:.2g} de su objetivo."
    ),
    "The error has not reached a plateau yet.": "El error aún no se ha estabilizado.",
    "This net's decision boundary is a line, and no line separates these rows.": (
        "La frontera de decisión de esta red es una recta, y ninguna recta separa estas filas."
    ),
    "The error has reached a plateau.": "El error se ha estabilizado.",
    "The biases are frozen: try {argument}.": "Los sesgos están fijos: prueba {argument}.",
    "The learning rate is 0, so no weight changes.": (
        "La tasa de aprendizaje es 0, así que ningún peso cambia."
    ),
    "The error is below 0, so it does not measure the distance from the targets.": (
        "El error es negativo, así que no mide la distancia a los objetivos."
    ),
}
