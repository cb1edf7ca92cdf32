"""Spanish translations for the network diagrams and the plots."""

CATALOG = {
    # Network diagrams
    "inputs": "entradas",
    "input": "entrada",
    "hidden": "oculta",
    "output": "salida",
    "target": "objetivo",
    "target {t}": "objetivo {t}",
    "error": "error",
    "weights": "pesos",
    "bias": "sesgo",
    "from": "desde",  # the heading of a weight matrix's source neurons
    "gradients": "gradientes",
    "changes in the weights": "cambios en los pesos",
    "sigmoid": "sigmoide",
    "linear": "lineal",
    "formula": "fórmula",
    "output (step)": "salida (escalón)",
    "parameters outside these layers: {names}": "parámetros fuera de estas capas: {names}",
    "continued:": "continuación:",
    "and {n} more": "y {n} más",
    "{short} is {long}": "{short} es {long}",  # a node's abbreviated name and its full name
    "[ ] is the gradient": "[ ] es el gradiente",
    "( ) is the change": "( ) es el cambio",
    "no weight has changed": "ningún peso ha cambiado",
    "^ increased, v decreased": "^ ha subido, v ha bajado",
    "shades:": "tonos:",
    ". is 0": ". es 0",
    "{n} values, not shown": "{n} valores, que no se muestran",
    "{quantity} from {n} inputs (rows) to {neurons} (columns).": (
        "{quantity} desde {n} entradas (filas) hasta {neurons} (columnas)."
    ),
    "Each character is the largest in magnitude in a block of {height} by {width}.": (
        "Cada carácter es el de mayor magnitud de un bloque de {height} por {width}."
    ),
    "[ ] is the gradient: dE/dw at a weight, dE/dz at a neuron": (
        "[ ] es el gradiente: dE/dw en un peso, dE/dz en una neurona"
    ),
    "{quantity}: blue is positive, orange negative; width is magnitude": (
        "{quantity}: azul es positivo, naranja negativo; el grosor es la magnitud"
    ),
    "the largest magnitude is {value}; a neuron's outline is its bias": (
        "la magnitud máxima es {value}; el contorno de una neurona es su sesgo"
    ),
    # Plots
    "epoch": "época",
    "step": "paso",
    "loss": "pérdida",
    "train": "entrenamiento",
    "test": "prueba",
    "the error": "el error",
    "no epochs yet": "aún no hay épocas",
    "{title} (log scale)": "{title} (escala logarítmica)",
    "{marker} {name}": "«{marker}» {name}",
    "overlap": "solapamiento",  # points with different markers in one character cell
    "tangent": "tangente",
    "contours of {f}": "{f} en curvas de nivel",
    "decision boundary": "frontera de decisión",
    "steps": "pasos",
    "end": "final",
    "prediction": "predicción",
    "blank": "en blanco",  # in a legend: the region that is drawn with spaces
    "misclassified": "mal clasificada",
    "misclassified (test)": "mal clasificada (prueba)",
    "training row": "fila de entrenamiento",
    "test row": "fila de prueba",
    "(1 row in {n} shown)": "(se muestra 1 fila de cada {n})",
    "The other weights are fixed at their final values.": (
        "Los demás pesos se fijan en su valor final."
    ),
    "output 1": "salida 1",  # the region where a perceptron outputs 1
    "t is 1": "t vale 1",  # t is the target.
    "t is not 1": "t no vale 1",
    "current row": "fila actual",
    "previous weights": "pesos anteriores",
    "H{n} dead": "H{n} muerta",
    "no hidden neurons": "no hay neuronas ocultas",
    "hidden neurons": "neuronas ocultas",
    "each from its lowest output (blank) through . : * to its highest (#)": (
        "cada una va de su salida mínima (en blanco), pasando por . : *, a la máxima (#)"
    ),
    "each from its lowest output (white) to its highest (blue)": (
        "cada una va de su salida mínima (blanco) a la máxima (azul)"
    ),
    "These are the first {n} of {total}": "Son las {n} primeras de {total}",
    "the first layer's weights, pixel by pixel": "los pesos de la primera capa, píxel a píxel",
    "orange is -{w:.2g} or less, white is 0, and blue is {w:.2g} or more": (
        "naranja es -{w:.2g} o menos, blanco es 0, y azul es {w:.2g} o más"
    ),
    # The commands' progress
    "saved": "guardada",
    "starting": "empezando",
    "epoch {n:,} of {total:,}, loss {loss:.4g}": "época {n:,} de {total:,}, pérdida {loss:.4g}",
}
