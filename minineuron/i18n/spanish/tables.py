"""Spanish translations for tables, for training on them, and for saved nets."""

CATALOG = {
    # Reading a file. Here and below, ({rows}), ({case}) and ({test}) name the relevant option.
    "{items} and {n:,} more": "{items} y {n:,} más",
    "line {n}": "línea {n}",
    "line {n}, column {column}": "línea {n}, columna {column}",
    "column {n} ({name})": "columna {n} ({name})",
    "{name} is neither a file nor a built-in dataset: {names}": (
        "{name} no es un archivo ni un conjunto de datos incluido: {names}"
    ),
    "{name} is too large: the limit is {n} MB": "{name} es demasiado grande: el límite es {n} MB",
    "{name} is not {encoding} text: {error_hint}": "{name} no es texto {encoding}: {error_hint}",
    "name its encoding, such as utf-16, as in {example}": (
        "indica su codificación (utf-16, por ejemplo), como en {example}"
    ),
    "open the workbook, and save it as CSV": "abre el libro y guárdalo como CSV",
    "unknown text encoding {name}": "codificación de texto desconocida: {name}",
    "{name} is empty": "{name} está vacío",
    "{name} has a header but no rows of data": "{name} tiene cabecera, pero no filas de datos",
    "a quote is opened and not closed": "hay unas comillas sin cerrar",
    "expected {width} cells, not {n}": "se esperaban {width} celdas, no {n}",
    "row {n}: expected {width} cells ({names}), but got {count}": (
        "fila {n}: se esperaban {width} celdas ({names}), pero hay {count}"
    ),
    "it repeats the header on line {n}: delete it": "repite la cabecera de la línea {n}: bórrala",
    "lines skipped as titles or comments: {n:,}": "líneas de títulos o comentarios omitidas: {n:,}",
    "only a random {fraction:.1%} of the file is read ({rows})": (
        "solo se lee un {fraction:.1%} del archivo, al azar ({rows})"
    ),
    # Ambiguities
    "the table has {n} ambiguities.": "la tabla tiene {n} ambigüedades.",
    "Add {a}": "Añade {a}",
    "Add {a} or {b}": "Añade {a} o {b}",
    "line {n} could be column names or data. Is it a header?": (
        "la línea {n} puede tener nombres o datos. ¿Es una cabecera?"
    ),
    "{names} differ only in case or zeros. Are they distinct labels?": (
        "{names} solo difieren en mayúsculas o en ceros. ¿Son etiquetas distintas?"
    ),
    "it counts or orders the rows. Is it only a row number?": (
        "cuenta u ordena las filas. ¿Solo sirve para numerarlas?"
    ),
    "it matches the classes one to one. Does it only restate the target?": (
        "se corresponde una a una con las clases. ¿Solo repite el objetivo?"
    ),
    "is not a number": "no es un número",
    "is not in the column's unit: {x}": "no está en la unidad de la columna: {x}",
    "has a unit, unlike other cells": "lleva una unidad, y otras celdas no",
    "could have a decimal or a thousands separator": "su separador puede ser decimal o de millares",
    "the rows have one more cell: add a name, or quote any comma in a cell": (
        "las filas tienen una celda más: añade un nombre, o pon entre comillas las celdas con comas"
    ),
    "could be a fraction or a percentage: add the % sign": (
        "puede ser una fracción o un porcentaje: añade el signo %"
    ),
    # Selecting columns and rows
    "there is no column {name}; the columns are {names}": (
        "no existe la columna {name}; las columnas son {names}"
    ),
    "columns {a} and {b} are both called {name}: rename one": (
        "las columnas {a} y {b} se llaman {name}: cambia el nombre de una"
    ),
    "training needs two rows, an input column and a target": (
        "para entrenar hacen falta dos filas, una columna de entrada y un objetivo"
    ),
    "{formula} uses {name}, which is not exactly one of the inputs {names}": (
        "{formula} usa {name}, que no es exactamente una de las entradas {names}"
    ),
    "the value is missing: supply it, or use the train command": (
        "falta el valor: complétalo, o usa la orden train"
    ),
    "a lesson uses every cell, and this is {kind}: delete it, or use the train command": (
        "una lección usa todas las celdas, y esto es {kind}: bórralo, o usa la orden train"
    ),
    "a summary": "un resumen",
    "ignored: {names}": "se omite: {names}",
    "excluded as {reason}: {x}": "se omite por ser {reason}: {x}",
    "every input column was excluded": "no queda ninguna entrada",
    "an identifier": "un identificador",
    "dates, which are not read": "fechas, que no se leen",
    "constant": "constante",
    "names or free text": "nombres o texto libre",
    "over {n} labels are too many": "más de {n} etiquetas son demasiadas",
    "the column has no values: choose another {x}": "está vacía: elige otra con {x}",
    "the target {name} is the same in every row": "el objetivo {name} es igual en todas las filas",
    "the target {name} has {n:,} classes, which is too many: check {target}": (
        "el objetivo {name} tiene {n:,} clases, que son demasiadas: revisa {target}"
    ),
    "regression needs {loss}": "una regresión necesita {loss}",
    "as requested": "como has pedido",  # This and the next three explain the choice of task.
    "as it is text": "porque es texto",
    "as it has only a few integers": "porque solo tiene unos pocos enteros",
    "so this is regression": "así que es una regresión",
    "rows excluded for having no target: {n:,}": "filas omitidas por no tener objetivo: {n:,}",
    (
        "excluded as a summary, as one of them sums or averages the rows above: {rows}. If "
        "they are examples, move them to the top of the table"
    ): (
        "filas omitidas como resumen, porque una suma o promedia las anteriores: {rows}. Si son "
        "ejemplos, muévelas al principio de la tabla"
    ),
    "{labels} could summarize other rows: delete each such row, or rename it.": (
        "{labels}: parece un resumen de otras filas. Borra las filas de ese tipo, o renómbralas."
    ),
    "Or is it a category?": "¿O es una categoría?",
    "missing labels are a category of their own: {x}": (
        "las etiquetas que faltan forman una categoría aparte: {x}"
    ),
    "missing or unseen labels are encoded as zeros: {x}": (
        "las etiquetas que faltan o son nuevas se codifican con ceros: {x}"
    ),
    "missing numbers are replaced by the training mean: {x}": (
        "los números que faltan toman la media del entrenamiento: {x}"
    ),
    "merged into a more frequent spelling ({case}): {names}": (
        "se toma por una grafía más frecuente ({case}): {names}"
    ),
    "only one row has the class {names}: is it a typo?": (
        "solo una fila tiene la clase {names}: ¿es una errata?"
    ),
    # Splitting the rows
    "only a random {n:,} of the {total:,} rows are used ({rows})": (
        "solo se usan {n:,} de las {total:,} filas, al azar ({rows})"
    ),
    "{test} is the fraction of the rows to hold out, below 1, not {x:g}": (
        "{test} es la fracción de filas reservadas, menor que 1, no {x:g}"
    ),
    "with only {n} distinct rows, there is no test set": (
        "con solo {n} filas distintas, no hay conjunto de prueba"
    ),
    "there are too few distinct rows for {n} folds": (
        "hay muy pocas filas distintas para {n} particiones"
    ),
    "duplicate rows, which stay on one side of the split: {n:,}": (
        "filas duplicadas, que quedan del mismo lado de la partición: {n:,}"
    ),
    "in the test file": "en el archivo de prueba",
    "duplicates of training rows excluded: {n:,}": (
        "duplicados de filas de entrenamiento omitidos: {n:,}"
    ),
    "duplicates of training rows kept, as few rows are distinct: {n:,}": (
        "duplicados de filas de entrenamiento que se conservan, pues hay pocas distintas: {n:,}"
    ),
    "every test row is also a training row": (
        "todas las filas de prueba son también de entrenamiento"
    ),
    # The training configuration. A field name in a report's left column has at most 9 characters.
    "rows": "filas",
    "scaling": "escalado",
    "net": "red",
    "training": "ajuste",
    "stop": "parada",
    "a number": "un número",
    "{n} classes ({labels})": "{n} clases ({labels})",
    "{name} ({n} labels, one-hot)": "{name} ({n} etiquetas, en one-hot)",
    "the feature {name}": "el atributo {name}",
    "{train:,} for training, {test:,} held out for testing": (
        "{train:,} de entrenamiento y {test:,} reservadas para prueba"
    ),
    "all {train:,} for training": "las {train:,} son de entrenamiento",
    ": a truth table": ": es una tabla de verdad",
    "standardized by the training rows (--no-scale)": (
        "estandarizado con las filas de entrenamiento (--no-scale)"
    ),
    "standardized, but sparse inputs are not centered: {n} (--no-scale)": (
        "estandarizado, pero las entradas dispersas no se centran: {n} (--no-scale)"
    ),
    "regression needs a numeric target: omit {x}": (
        "la regresión necesita un objetivo numérico: omite {x}"
    ),
    "as pixels, divided by {scale:g} (--no-scale)": (
        "como píxeles, divididos entre {scale:g} (--no-scale)"
    ),
    "none": "no hay",
    "{sizes}, {kind} output": "{sizes}, salida {kind}",
    "epochs": "épocas",
    "after {epochs} (--epochs)": "tras {epochs} (--epochs)",
    "at a loss of {loss:g} (--stop-at)": "al llegar a una pérdida de {loss:g} (--stop-at)",
    "after {n} epochs without improvement (--patience)": "tras {n} épocas sin mejorar (--patience)",
    ", or ": ", o ",
    # Training progress and results
    "epoch {n:,} of {total:,}": "época {n:,} de {total:,}",
    "test loss": "pérdida de prueba",
    "trained": "duración",  # the label of the epoch count and the stop reason
    "the epoch limit was reached": "se alcanzó el límite de épocas",
    "the loss was low enough": "la pérdida ya es lo bastante baja",
    "the loss had reached a plateau": "la pérdida se ha estabilizado",
    "stopped by the callback": "lo ha detenido la función callback",
    "interrupted by the user": "lo ha interrumpido el usuario",
    "then it diverged": "después diverge",
    "No plot: a feature is undefined for some inputs.": (
        "No hay gráfica: un atributo no está definido para algunas entradas."
    ),
    "misclassified: {images}, such as": "falla en {images}; por ejemplo:",
    "test image": "imagen de prueba",
    "test images": "imágenes de prueba",
    "training image": "imagen de entrenamiento",
    "training images": "imágenes de entrenamiento",
    "{target} as {prediction}": "{target} como {prediction}",  # a misclassified image's caption
    "confusion matrix of the {rows}: true class by row, predicted by column": (
        "confusión ({rows}): clase real a la izquierda, predicha arriba"
    ),
    "errors in the {rows}: {x}": "errores en las {rows}: {x}",
    "layer": "capa",
    "neurons": "neuronas",
    "mean gradient": "gradiente medio",
    "dead": "muertas",
    "saturated": "saturadas",
    "accuracy": "exactitud",
    "baseline": "referencia",
    "wrong": "fallos",
    "RMSE": "RECM",
    "majority class": "clase mayoritaria",
    "The baseline predicts the {x} of the training rows.": (
        "El modelo de referencia predice la {x} de las filas de entrenamiento."
    ),
    "Over {n} folds of the training rows: mean {mean}, standard deviation {deviation}. "
    "Compare hyperparameters by this, not by the test score.": (
        "Validación cruzada con {n} particiones de las filas de entrenamiento: media {mean}, "
        "desviación típica {deviation}. Compara los hiperparámetros con esta cifra, no con la de "
        "prueba."
    ),
    # Training advice
    "It classifies {correct:,} of the {n:,} {rows} correctly.": (
        "Clasifica correctamente {correct:,} de las {n:,} {rows}."
    ),
    "In the {rows}, {fraction:.1%} of the variance is unexplained.": (
        "En las {rows} queda sin explicar el {fraction:.1%} de la varianza."
    ),
    "The loss has not reached a plateau: try {x}.": (
        "La pérdida aún no se ha estabilizado: prueba {x}."
    ),
    "Its test score is not significantly above the baseline.": (
        "En la prueba no supera de forma significativa al modelo de referencia."
    ),
    "There is no test set ({test}).": "No hay conjunto de prueba ({test}).",
    "With no hidden layer, the model is linear.": "Sin capa oculta, el modelo es lineal.",
    "The loss is diverging. Try a lower learning rate: {rate}.": (
        "La pérdida diverge. Prueba una tasa de aprendizaje menor: {rate}."
    ),
    "The hidden neurons are identical: equal initial weights get equal updates.": (
        "Las neuronas ocultas son idénticas: con pesos iniciales iguales, reciben ajustes iguales."
    ),
    "{n} of the {total} hidden neurons are dead: an inactive relu gets no gradient.": (
        "Hay neuronas ocultas muertas ({n} de {total}): una relu inactiva no recibe gradiente."
    ),
    "Most of a layer is saturated, where its derivative is near 0.": (
        "Casi toda una capa está saturada, y su derivada es casi 0."
    ),
    "The gradients are vanishing, so the first layer hardly learns.": (
        "El gradiente se desvanece, y la primera capa apenas aprende."
    ),
    # Saving a net, and using it
    "cannot save here: {reason}": "no se puede guardar aquí: {reason}",
    "it is not a regular file": "no es un archivo normal",
    "the file is read-only": "el archivo es de solo lectura",
    "the file already exists. Add {force} to replace it": (
        "el archivo ya existe. Añade {force} para reemplazarlo"
    ),
    "the net was not saved, because training diverged": (
        "la red no se ha guardado, porque el entrenamiento diverge"
    ),
    "Encoding:": "Codificación:",
    "feature": "atributo",
    "{label} was not seen in training, which had {labels}": (
        "{label} no apareció en el entrenamiento, donde había {labels}"
    ),
    "note: {note}": "nota: {note}",
    "{path} is an input file: choose another name": "{path} es un archivo de entrada: elige otro",
    "this net's outputs are not probabilities": "las salidas de esta red no son probabilidades",
    "the net's output overflows": "la salida de la red se desborda",
    "this net has no column names, so their order must match": (
        "esta red no tiene nombres de columnas, así que su orden debe coincidir"
    ),
    "{cell} could be one number or two cells": "{cell} puede ser un número o dos celdas",
    "each line could be one number or two cells: add a header": (
        "cada línea puede ser un número o dos celdas: añade una cabecera"
    ),
    "the rows have {width} cells but the net has {count} inputs ({names}): give only those "
    "columns, or a header that names them": (
        "las filas tienen {width} celdas, pero la red recibe {count} ({names}): da solo esas, o "
        "una cabecera que las nombre"
    ),
    "the rows have {width} cells but the net has {count} inputs: give only those columns, or call "
    "them x1, x2, ... in a header": (
        "las filas tienen {width} celdas, pero la red recibe {count}: da solo esas, o llámalas "
        "x1, x2, ... en una cabecera"
    ),
    "type an image with # and . and no other characters": (
        "dibuja la imagen con # y . y sin otros caracteres"
    ),
    "image {n} must be a full grid of # and ., at most {height} lines of {width}": (
        "la imagen {n} debe ser una cuadrícula completa de # y ., de hasta {height} líneas de "
        "{width}"
    ),
}
