"""Spanish translations for worksheets and their grading."""

CATALOG = {
    # Worksheets
    "Worksheet {seed}: one step of backpropagation": "Hoja {seed}: un paso de retropropagación",
    "Worksheet {seed}: the perceptron": "Hoja {seed}: el perceptrón",
    "Name:": "Nombre:",
    "KEY": "SOLUCIÓN",
    "Leave this as it is:": "No cambies esto:",  # It precedes the options that the grader reads.
    "Take one step of gradient descent at rate {rate:g}, for the weights and the biases.": (
        "Da un paso de descenso de gradiente con tasa de aprendizaje {rate:g}, para los pesos y "
        "los sesgos."
    ),
    "Take one step of gradient descent at rate {rate:g}, for the weights alone.": (
        "Da un paso de descenso de gradiente con tasa de aprendizaje {rate:g}, solo para los pesos."
    ),
    "Round each result to four decimals, and go on with the rounded number.": (
        "Redondea cada resultado a cuatro decimales, y continúa con el número redondeado."
    ),
    "leaky_relu(z) is z for z > 0, else 0.01*z; step(z) is 1, else 0": (
        "leaky_relu(z) vale z si z > 0, y 0.01*z si no; step(z) vale 1 o 0, respectivamente"
    ),
    "relu(z) = max(z, 0); step(z) is 1 for z > 0, else 0": (
        "relu(z) = max(z, 0); step(z) vale 1 si z > 0, y 0 si no"
    ),
    "logsumexp(a, b) = log(exp(a) + exp(b)), with the natural log": (
        "logsumexp(a, b) = log(exp(a) + exp(b)), con el logaritmo natural"
    ),
    "Fill in the table. Each line ends with the weights and the bias after its update.": (
        "Completa la tabla. Cada línea termina con los pesos y el sesgo ya actualizados."
    ),
    "Is another epoch needed?": "¿Hace falta otra época?",
    "No: the last epoch made no mistake.": "No: la última época no tuvo fallos.",
    "Yes: it still made a mistake.": "Sí: todavía hubo algún fallo.",
    "written": "creadas",
    "kept": "intactas",  # existing files that were not overwritten
    "{n} in {directory}": "{n} en la carpeta {directory}",
    "{n} that already exist, unchanged": "{n} que ya existían",
    "a sheet has at most {n} weights and biases": "una hoja admite como mucho {n} pesos y sesgos",
    (
        "a perceptron sheet has 1 to 4 inputs and one output (layers 1,1 to 4,1), and accepts only "
        "weights, a bias and a learning rate"
    ): (
        "una hoja del perceptrón tiene capas de 1,1 a 4,1, y solo admite los pesos, el sesgo y la "
        "tasa de aprendizaje"
    ),
    "--seeds requires --out DIRECTORY, and replaces --seed": (
        "--seeds necesita --out CARPETA, y sustituye a --seed"
    ),
    "--roster requires --out DIRECTORY, and replaces --seeds": (
        "--roster necesita --out CARPETA, y sustituye a --seeds"
    ),
    "{option} requires --roster": "{option} necesita --roster",
    # Feedback
    "points": "puntos",
    "first": "primer fallo",  # the label of the first mistake; "also" labels the others
    "also": "además",
    "sheets": "hojas",
    "most common errors": "errores más frecuentes",
    "another epoch": "otra época",
    "file,name,seed,marks,out_of,first_wrong,slip,problem": (  # marks: score; slip: error pattern
        "archivo,nombre,semilla,puntos,máximo,primer_fallo,error,problema"
    ),
    "{score} of {max_score}, on sheet {seed}": "{score} de {max_score}, en la hoja {seed}",
    "{n} of {count} sheets graded, with a mean of {mean:.0%}.": (
        "Hojas corregidas: {n} de {count}, con una media del {mean:.0%}."
    ),
    "{name} has no answer.": "{name} está sin responder.",
    "{name} is not {answer}; it should be {expected}.": (
        "{name}: has escrito {answer}; debería ser {expected}."
    ),
    "{name} is unreadable: write one number.": "{name} no se entiende: escribe un solo número.",
    "{name} receives 0 points.": "{name} no puntúa.",
    "A repeated error costs at most {n} points.": "Un error repetido resta como mucho {n} puntos.",
    "The likely error: {pattern}.": "Error probable: {pattern}.",
    "y = {y}, as the sum is {sum}": "y = {y}, porque la suma es {sum}",
    "Another epoch is needed only if the last one made a mistake.": (
        "Solo hace falta otra época si la última tuvo algún fallo."
    ),
    # Error patterns
    "flipped sign": "signo cambiado",
    "step uphill": "paso cuesta arriba",  # gradient ascent
    "tie": "empate",  # A weighted sum of 0 was classified as 0.
    "forgotten bias": "olvido del sesgo",
    "forgotten rate": "olvido de la tasa de aprendizaje",
    "forgotten slope of the activation": "olvido de la derivada de la activación",
    "already updated weight": "peso ya actualizado",
    "wrong wire's weight": "peso de otra conexión",
    "rounding to fewer than four decimals": "redondeo a menos de cuatro decimales",
    # Too few answers are consistent to give credit for following from a wrong earlier answer.
    "too little arithmetic to follow": "faltan los cálculos anteriores",
    # Submitted files
    "it is not a worksheet: its title, with the seed, is missing": (
        "no es una hoja de ejercicios: falta el título con la semilla"
    ),
    "its line of options is invalid": "su línea de opciones no es válida",
    "the sheet's numbers are not those of the seed in its title": (
        "los números de la hoja no son los de la semilla de su título"
    ),
    "it is an answer key": "es una solución",
    "it is an empty directory": "es una carpeta vacía",
    "it is not plain text: save it as .txt": "no es texto plano: guárdalo como .txt",
    "it is online text, not plain text: submit the sheet as a .txt file": (
        "es texto en línea: entrega la hoja como archivo .txt"
    ),
    "it": "el archivo",  # the submitted file, as the subject of an error message
    "save it as plain text in that encoding": "guárdalo como texto plano con esa codificación",
    "it is not {encoding}, so some characters were replaced": (
        "no está en {encoding}, así que se han sustituido caracteres"
    ),
    "it cannot be opened": "no se puede abrir",
    "it cannot be opened: no such file": "no se puede abrir: el archivo no existe",
    "unreadable answers: {n}": "respuestas ilegibles: {n}",
    "{path} is not a valid zip archive": "{path} no es un archivo zip válido",
    "{path}: a zip archive needs 1 to {count:,} files, of up to {n} MB in all": (
        "{path}: un zip debe tener entre 1 y {count:,} archivos, de hasta {n} MB en total"
    ),
    "it is from another homework: it is not among the issued sheets": (
        "es de otra tarea: no está entre las hojas repartidas"
    ),
    "{path} must contain the issued sheets of exactly one homework": (
        "{path} debe contener las hojas repartidas de una sola tarea"
    ),
    "{a} and {b} are from different homework: add {argument}, the issued sheets": (
        "{a} y {b} son de tareas distintas: añade {argument}, con las hojas repartidas"
    ),
    # Rosters
    "The maximum score is {x:g} (--out-of).": "La nota máxima es {x:g} (--out-of).",
    "the first column numbers the rows, which changes with the class list": (
        "la primera columna numera las filas, y eso cambia con la lista de clase"
    ),
    "roster": "lista",
    "mark": "nota",
    "problem": "problema",
    "it is empty": "no tiene contenido",
    "It has no header.": "No tiene cabecera.",
    "The header is row {n} ({names}), which gets no sheet.": (
        "La cabecera es la fila {n} ({names}), que no recibe hoja."
    ),
    "The IDs are in column {column}, from {first!r} to {last!r}.": (
        "Los identificadores están en la columna {column}, de {first!r} a {last!r}."
    ),
    "These rows are not students: {rows}.": "Estas filas no son estudiantes: {rows}.",
    "save it as CSV in UTF-8, or add {x}": "guárdalo como CSV en UTF-8, o añade {x}",
    (
        "row {n} ({cells}) could be a title, a header or a student. Name the header's ID column "
        "with {argument}; if there is no header, add one"
    ): (
        "la fila {n} ({cells}) puede ser un título, una cabecera o un estudiante. Indica la "
        "columna del identificador con {argument}; si no hay cabecera, añade una"
    ),
    "the row on line {n} has an unbalanced quote, or a cell that is too long": (
        "la fila de la línea {n} tiene unas comillas sin pareja, o una celda demasiado larga"
    ),
    (
        "row {n} has more cells than the header in row {header}. Quote any cell that "
        "contains {delimiter!r}, or select the header with {argument}"
    ): (
        "la fila {n} tiene más celdas que la cabecera de la fila {header}. Pon entre comillas las "
        "celdas con {delimiter!r}, o elige la cabecera con {argument}"
    ),
    "expected one column named {name!r}, not {n}. The columns are: {names}": (
        "debe haber una columna llamada {name!r}, y hay {n}. Las columnas son: {names}"
    ),
    "the ID, grade and feedback columns must all differ": (
        "las columnas del identificador, de la nota y de los comentarios deben ser distintas"
    ),
    "no row has an ID in the ID column": "la columna de los identificadores está vacía",
    "the first column and the column named ID list different students": (
        "la primera columna y la columna ID no tienen los mismos estudiantes"
    ),
    "each row needs an ID of its own, but rows {a} and {b} ({ids}) share a seed": (
        "cada fila necesita un ID propio, pero las filas {a} y {b} ({ids}) comparten semilla"
    ),
    "{problem}. Add {argument}; the usable columns are {names}": (
        "{problem}. Añade {argument}; sirven las columnas {names}"
    ),
    "its seed matches no student ID in the roster": "su semilla no es la de nadie de la lista",
    "ID {id} is {other} in the roster: a spreadsheet dropped leading zeros": (
        "el ID {id} es {other} en la lista: una hoja de cálculo ha quitado los ceros iniciales"
    ),
    "borrowed: it is the sheet of {id}": "prestada: es la hoja de {id}",
    "doubled: its copies score {scores}": "repetida: sus copias obtienen {scores}",
    "missing: no sheet was found": "sin entregar: no se ha encontrado su hoja",
    "Of {n} students, {scores} have a score and {problems} have a problem.": (
        "Estudiantes: {n}. Con nota: {scores}. Con algún problema: {problems}."
    ),
}
