"""Spanish translations for formulas, gradient descent, the perceptron and the command line."""

CATALOG = {
    # Errors in a formula
    "a formula may have at most {n:,} characters": "una fórmula admite hasta {n:,} caracteres",
    "a formula may be nested at most {n} deep": "una fórmula admite hasta {n} niveles anidados",
    "a closing parenthesis is missing": "falta cerrar un paréntesis",
    "an operator is missing here: write 2*x, not 2x": "aquí falta un operador: escribe 2*x, no 2x",
    "did not expect {token!r} here": "aquí no se esperaba {token!r}",
    "this number is too large": "este número es demasiado grande",
    "expected a number, a name or a parenthesis": (
        "se esperaba un número, un nombre o un paréntesis"
    ),
    "not {token!r}": "no {token!r}",
    "but the formula ends": "pero la fórmula termina",
    "a function needs parentheses: write {name}(x)": "faltan los paréntesis: escribe {name}(x)",
    "write {expected}, not {actual}": "escribe {expected}, no {actual}",
    "unknown function {name!r}: use * to multiply, or one of {names}": (
        "no existe la función {name!r}: multiplica con *, o usa una de estas: {names}"
    ),
    "{name} takes {arity} argument(s), not {n}": "{name} lleva {arity} argumento(s), no {n}",
    "{text!r} is neither a built-in name nor a formula in {names}": (
        "{text!r} no es un nombre conocido ni una fórmula en {names}"
    ),
    "{call} has no finite value: {cause}": "{call} no tiene un valor finito: {cause}",
    "the result is too large for a float": "el resultado es demasiado grande",
    "the base {base:g} is negative, so the exponent must be an integer": (
        "la base {base:g} es negativa, así que el exponente debe ser entero"
    ),
    "it divides by 0": "divide entre 0",
    "the argument is outside the domain of {name}": "el argumento no está en el dominio de {name}",
    "the formula's value is too large": "el valor de la fórmula es demasiado grande",
    "a formula may have at most {n} variables": "una fórmula admite hasta {n} variables",
    "the formula has no variable {name}": "la fórmula no tiene la variable {name}",
    "give a value for {names}, as in {name}=1": "da un valor a {names}, como en {name}=1",
    "expected one value for each variable, as in x=0.5, not {text}; is the formula in quotes?": (
        "se esperaba un valor por variable, como x=0.5, no {text}; ¿va la fórmula entre comillas?"
    ),
    # Derivatives
    "given": "datos",  # the heading of the variables' values
    "forward": "propagación hacia delante",
    "backward": "retropropagación",
    "update": "actualización",
    "update: w = w - rate * dE/dw": "actualización: w = w - tasa * dE/dw",
    "update: the code has been edited, so only the new weights are shown": (
        "actualización: el código se ha modificado, así que solo se muestran los nuevos pesos"
    ),
    "mean gradients": "gradientes medios",
    "rate": "tasa",
    "velocity": "velocidad",
    "mean": "media",
    "data": "valor",  # a graph node's value
    "grad": "derivada",
    "value": "valor",
    "below": "abajo",  # where a graph node's subtree is printed
    "above": "arriba",
    "undefined here": "no definida aquí",
    "The same [number] marks the same node, which is used twice or is continued below.": (
        "El mismo [número] señala el mismo nodo, que se usa dos veces o continúa abajo."
    ),
    "Truncated at {maximum} lines: {n} more nodes not shown.": (
        "Truncado en {maximum} líneas: faltan {n} nodos."
    ),
    (
        "the derivative rule of {name} has no formula, because it needs a float, as an `if` or a "
        "call such as math.cos(x) does: use the operations of ops.py"
    ): (
        "la regla de derivación de {name} no tiene fórmula, porque necesita un float, como ocurre "
        "con un `if` o una llamada como math.cos(x): usa las operaciones de ops.py"
    ),
    "--svg draws a graph of at most {n} nodes: omit --svg to print it as text": (
        "--svg dibuja grafos de hasta {n} nodos: quita --svg para verlo como texto"
    ),
    "--svg plots a function of one variable, not {n}: add --graph to draw its graph": (
        "--svg representa funciones de una variable, no de {n}: añade --graph para dibujar su grafo"
    ),
    # Gradient descent
    "rate {rate:.15g}": "tasa {rate:.15g}",
    "converged: the gradient is almost 0, and this is a local minimum.": (
        "converge: el gradiente es casi 0, y es un mínimo local."
    ),
    "saddle: the gradient is almost 0, but f increases in one direction and decreases in "
    "another.": (
        "punto de silla: el gradiente es casi 0, pero f crece en una dirección y decrece en otra."
    ),
    "maximum: the gradient is almost 0, but this is a local maximum.": (
        "máximo: el gradiente es casi 0, pero es un máximo local."
    ),
    "stationary: the gradient is almost 0, but the second-derivative test is inconclusive, so "
    "this may not be a minimum.": (
        "punto estacionario: el gradiente es casi 0, pero el criterio de la segunda derivada no es "
        "concluyente, así que puede no ser un mínimo."
    ),
    "creeping: f is still decreasing. Try more steps.": (
        "avanza despacio: f aún decrece. Prueba con más pasos."
    ),
    "swinging: the steps overshoot the minimum and oscillate.": (
        "oscila: los pasos sobrepasan el mínimo y vuelven."
    ),
    "cycling: the same points repeat forever. Try a lower learning rate.": (
        "entra en un ciclo: repite siempre los mismos puntos. Prueba con una tasa menor."
    ),
    "diverged: each step overshoots further. Try a lower learning rate.": (
        "diverge: en cada paso se aleja más. Prueba con una tasa menor."
    ),
    "bottomless: f is unbounded below, so there is no minimum in this direction.": (
        "no acotada inferiormente: f decrece sin límite, así que no hay mínimo en esta dirección."
    ),
    "undefined: the next step leads where f or its gradient is undefined.": (
        "no definida: el paso siguiente lleva a un punto donde f no existe o no es derivable."
    ),
    "a learning rate of 0 takes no step. Commas separate rates: write 0.5, not 0,5": (
        "con tasa 0 no se avanza. Las comas separan tasas: escribe 0.5, no 0,5"
    ),
    "the formula has no variable to minimize over": "la fórmula no tiene ninguna variable",
    "--optimizer and --rate give {count} runs, but at most {n} can be compared": (
        "--optimizer y --rate dan {count} descensos, pero se pueden comparar {n} como mucho"
    ),
    "--watch can draw one variable or two, not {n}": "--watch dibuja una o dos variables, no {n}",
    # The perceptron
    "row": "fila",
    "sum": "suma",
    "start": "inicio",
    "rule": "regla",
    "table": "tabla",
    "note": "nota",
    "before": "antes",
    "after": "después",
    "at the end": "al final",
    "best seen": "mejores",  # the weights with the highest accuracy
    "true w": "w real",
    "<- wrong": "<- fallo",
    "b is frozen": "b queda fijo",
    "{source}: {n:,} rows of {names}": "{source}: {n:,} filas de {names}",
    "; t is 1 for {positive} and {label} for {negative}": (
        "; t vale 1 para {positive} y {label} para {negative}"
    ),
    "tie": "empate",
    "a sum of 0 is always a mistake: y is then the opposite of t": (
        "una suma de 0 siempre es un fallo: entonces y es lo contrario de t"
    ),
    "y = 1 if sum {operator} 0, else {label}, where sum = w.x + b": (
        "y = 1 si suma {operator} 0; si no, y = {label}; donde suma = w.x + b"
    ),
    "w' = w + rate * (t - y) * x and {bias}, at rate {rate:g}": (
        "w' = w + tasa * (t - y) * x; {bias}; la tasa de aprendizaje es {rate:g}"
    ),
    "b' = b + rate * (t - y)": "b' = b + tasa * (t - y)",
    "Epoch {epoch}, row {row}, marked ( ): y is {y} and t is {t}, so": (
        "Época {epoch}, fila {row}, marcada con ( ): y vale {y} y t vale {t}, así que"
    ),
    "{n:,} lines are omitted; {option} shows them.": "Se omiten {n:,} líneas: usa {option}.",
    "Only the first {n} of {count} inputs are listed.": "Solo figuran {n} de las {count} entradas.",
    "{count:,} of {n:,} rows correct": "acierta {count:,} de {n:,} filas",
    "the weights that generated the targets were ({weights})": (
        "los pesos del maestro, que fijaron los objetivos, eran ({weights})"
    ),
    "converged: epoch {n} made no mistake, so these weights separate the data.": (
        "converge: la época {n} no tuvo fallos, así que estos pesos separan los datos."
    ),
    "cycle: epoch {n} ended on weights seen before, so the rule would loop forever.": (
        "ciclo: la época {n} acabó con unos pesos ya vistos, así que la regla no terminaría nunca."
    ),
    "limit: mistakes remain in epoch {n}, but the data may be separable. Raise --epochs.": (
        "límite: aún hay fallos en la época {n}, pero los datos pueden ser separables. Aumenta "
        "--epochs."
    ),
    "interrupted: mistakes remain in epoch {n}, but the data may be separable.": (
        "interrumpido: aún hay fallos en la época {n}, pero los datos pueden ser separables."
    ),
    "No line separates the data.": "Ninguna recta separa los datos.",
    "No line with this bias separates the data.": "Ninguna recta con este sesgo separa los datos.",
    "Either no such line exists, or the steps overshoot it: try a lower --rate.": (
        "O no hay recta con este sesgo, o los pasos se la saltan: prueba una tasa menor (--rate)."
    ),
    "a perceptron separates two classes, not {n} ({labels}): use train": (
        "un perceptrón separa dos clases, no {n} ({labels}): usa train"
    ),
    "the data has {inputs}, but --weights has {n}": (
        "los datos tienen {inputs}, pero --weights tiene {n}"
    ),
    "--watch draws a plane, so it needs 2 inputs, not {n}": (
        "--watch dibuja un plano, así que necesita 2 entradas, no {n}"
    ),
    # Errors in a command line
    "unknown command {name!r}: choose from {names}": (
        "no existe la orden {name!r}: elige entre {names}"
    ),
    "{problem} (see {command} --help)": "{problem} (consulta {command} --help)",
    "unrecognized arguments": "argumentos desconocidos",
    "the following arguments are required": "faltan estos argumentos",
    "expected one argument": "falta su valor",
    "No such file or directory": "no existe el archivo o el directorio",
    "Permission denied": "permiso denegado",
    "Is a directory": "es un directorio",
    "there is not enough memory: use fewer rows, or a smaller net": (
        "no hay memoria suficiente: usa menos filas o una red más pequeña"
    ),
    "expected a number such as 0.25, not {text}": "se esperaba un número como 0.25, no {text}",
    "expected an integer of up to 15 digits, not {text}": (
        "se esperaba un entero de hasta 15 cifras, no {text}"
    ),
    "expected yes or no, not {text}": "se esperaba yes o no, en vez de {text}",
    "--momentum is from 0 to 1, and requires --optimizer momentum": (
        "--momentum va de 0 a 1, y requiere --optimizer momentum"
    ),
    "this command takes one --optimizer; descend compares several": (
        "esta orden admite un solo --optimizer; descend compara varios"
    ),
    "--data supplies the rows: omit --input and --target": (
        "--data aporta las filas: quita --input y --target"
    ),
    "the data has {n} columns, not {inputs} for inputs and {outputs} for targets": (
        "los datos tienen {n} columnas, no {inputs} de entradas y {outputs} de objetivos"
    ),
}
