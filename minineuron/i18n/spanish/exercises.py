"""Spanish translations for the programming exercises and their checker."""

CATALOG = {
    "the perceptron's output and its learning rule": (
        "la salida del perceptrón y su regla de aprendizaje"
    ),
    "linear regression by gradient descent": "regresión lineal por descenso de gradiente",
    "the forward and backward passes of a 2-2-1 net": (
        "propagación y retropropagación en una red 2-2-1"
    ),
    "a Value class with automatic differentiation": "una clase Value con diferenciación automática",
    "Neuron, Layer, Net and a training loop that learns XOR": (
        "Neuron, Layer, Net y un bucle que aprende la XOR"
    ),
    "unknown exercise {name!r}: choose from {names}": (
        "ejercicio desconocido {name!r}: elige entre {names}"
    ),
    "To start one: {command}": "Para empezar uno: {command}",
    "Wrote {path}. Complete it in your editor, and check it with:": (
        "Se ha escrito {path}. Complétalo en tu editor y compruébalo con:"
    ),
    "--timeout must be above 0 and at most {n}": "--timeout debe ser mayor que 0 y como máximo {n}",
    "name the file to check, as in: {example}": (
        "indica el archivo que hay que comprobar, como en: {example}"
    ),
    "{path} is not a file": "{path} no es un archivo",
    "passed": "superada",
    "failed": "fallida",
    "not started": "sin empezar",
    "exception": "excepción",
    "timeout": "sin tiempo",
    "crashed": "abortada",
    "not run": "sin ejecutar",
    "The time limit was reached. Look for a loop that never ends.": (
        "Se agotó el tiempo. Busca un bucle que no termine nunca."
    ),
    "The Python process ended before this task was finished.": (
        "El proceso de Python terminó antes de acabar esta tarea."
    ),
    "Tasks passed: {count} of {total}.": "Tareas superadas: {count} de {total}.",
    "Files passed: {count} of {total}.": "Archivos correctos: {count} de {total}.",
    "Checks of the core modules passed: {count} of {total}.": (
        "Pruebas superadas de los módulos básicos: {count} de {total}."
    ),
    "These also fail, possibly as a consequence:": "Estas también fallan, quizá como consecuencia:",
    "file": "archivo",
    "tasks passed": "superadas",
    "first problem": "primer problema",
    "({file}, line {line})": "({file}, línea {line})",
    "printed": "impreso",  # what the solution printed
    "expected": "esperado",
    "actual": "obtenido",
    "near match": "parecido",  # a defined name that resembles a missing one
    "hint": "pista",
    "loading the file": "carga del archivo",
    "backward, several operations": "backward, varias operaciones",
    "backward, a second call": "backward, una segunda llamada",
    "ops.py: the derivative rules work on Values": (
        "ops.py: las reglas de derivación funcionan con objetos Value"
    ),
    "backward, reused leaves": "backward, hojas reutilizadas",
    "backward, reused nodes": "backward, nodos reutilizados",
    "value.py: the operators and methods": "value.py: los operadores y los métodos",
    "value.py: backward applies the chain rule": "value.py: backward aplica la regla de la cadena",
    "value.py: backward adds the contributions to a gradient": (
        "value.py: backward suma las contribuciones a un gradiente"
    ),
    "value.py: backward visits the nodes in reverse topological order": (
        "value.py: backward recorre los nodos en orden topológico inverso"
    ),
    "training.py: step updates the parameters by the mean gradient": (
        "training.py: step actualiza los parámetros con el gradiente medio"
    ),
    "training.py: step zeroes the gradients": "training.py: step pone a cero los gradientes",
    "training.py: step does not modify the learning rate": (
        "training.py: step no modifica la tasa de aprendizaje"
    ),
    "training.py: step applies L2 regularization": "training.py: step aplica la regularización L2",
    "perceptron.py: the weighted sum and the threshold": (
        "perceptron.py: la suma ponderada y el umbral"
    ),
    "perceptron.py: the learning rule": "perceptron.py: la regla de aprendizaje",
    # Diagnoses of incorrect solutions
    "A sign is flipped: the result points in the opposite direction. Check the order of each "
    "subtraction, and whether the update adds or subtracts.": (
        "Hay un signo cambiado: el resultado apunta en sentido contrario. Revisa el orden de cada "
        "resta, y si la actualización suma o resta."
    ),
    "The comparison with the threshold is reversed.": (
        "La comparación con el umbral está invertida."
    ),
    "The exponent in the sigmoid has the wrong sign.": (
        "El exponente de la sigmoide tiene el signo cambiado."
    ),
    "A sum of exactly 0 is on the wrong side of the threshold.": (
        "Una suma de exactamente 0 queda en el lado equivocado del umbral."
    ),
    "The outputs in this exercise are 0 and 1, not -1 and 1.": (
        "Las salidas de este ejercicio son 0 y 1, no -1 y 1."
    ),
    "A weighted sum lacks its bias.": "A una suma ponderada le falta el sesgo.",
    "The bias is never updated.": "El sesgo no se actualiza nunca.",
    "An update ignores the learning rate.": "Una actualización no usa la tasa de aprendizaje.",
    "A weight's gradient or update lacks a factor: the input that the weight multiplies.": (
        "Al gradiente o a la actualización de un peso le falta un factor: la entrada por la que se "
        "multiplica ese peso."
    ),
    "Only the last term of a sum counts. Does the loop assign with = where it must accumulate?": (
        "Solo cuenta el último término de una suma. ¿Asigna el bucle con = donde debe acumular?"
    ),
    "The gradient is a sum over the rows, but the loss is their mean.": (
        "El gradiente es una suma sobre las filas, pero la pérdida es su media."
    ),
    "The gradient is twice its correct value. The loss has a factor of 1/2.": (
        "El gradiente es el doble del correcto. La pérdida lleva un factor 1/2."
    ),
    "The gradient is half its correct size. Differentiating the square cancels the 1/2 in the "
    "loss.": (
        "El gradiente es la mitad del correcto. Al derivar el cuadrado se cancela el 1/2 de la "
        "pérdida."
    ),
    "The results for w and b are swapped.": "Los resultados de w y de b están intercambiados.",
    "The parameters are updated after each row. This task makes one update per epoch, from all "
    "the rows.": (
        "Los parámetros se actualizan tras cada fila. Esta tarea hace una actualización por época, "
        "con todas las filas."
    ),
    "The loop runs for the wrong number of epochs. Check its range.": (
        "El bucle no hace el número de épocas pedido. Revisa su range."
    ),
    "The gradient is computed only at the starting point. It changes with every update.": (
        "El gradiente solo se calcula en el punto inicial. Cambia con cada actualización."
    ),
    "One parameter's update is computed after another parameter has changed. All the updates "
    "of a step must be computed from the same parameters.": (
        "La actualización de un parámetro se calcula después de cambiar otro. Todas las "
        "actualizaciones de un paso deben calcularse con los mismos parámetros."
    ),
    "The gradients are not zeroed before each step, so they include those of earlier steps.": (
        "Los gradientes no se ponen a cero antes de cada paso, así que incluyen los de pasos "
        "anteriores."
    ),
    "w2 and w3 are swapped. The weights are numbered by input: w1 and w2 both multiply x1.": (
        "w2 y w3 están intercambiados. Los pesos se numeran por entrada: w1 y w2 multiplican a x1."
    ),
    "A neuron does not apply its activation function.": (
        "Una neurona no aplica su función de activación."
    ),
    "A neuron that must be linear applies ReLU. Check use_relu, also for the last layer.": (
        "Una neurona que debe ser lineal aplica ReLU. Revisa use_relu, también en la última capa."
    ),
    "The backward pass omits the derivative of the activation function.": (
        "La retropropagación omite la derivada de la función de activación."
    ),
    "The backward pass omits the derivative of the hidden neurons' activation function.": (
        "La retropropagación omite la derivada de la función de activación de las neuronas ocultas."
    ),
    "The backward pass omits the derivative of the output neuron's activation function.": (
        "La retropropagación omite la derivada de la función de activación de la neurona de salida."
    ),
    "The sigmoid's derivative is computed from the wrong number. Distinguish a neuron's sum z "
    "from its output sigmoid(z).": (
        "La derivada de la sigmoide se calcula con el número equivocado. Distingue la suma z de una"
        " neurona de su salida sigmoid(z)."
    ),
    "The backward pass uses the wrong weight. A hidden neuron's gradient is multiplied by the "
    "weight of its outgoing connection.": (
        "La retropropagación usa el peso equivocado. El gradiente de una neurona oculta se "
        "multiplica por el peso de su conexión de salida."
    ),
    "The backward pass omits the weight between each hidden neuron and the output.": (
        "La retropropagación omite el peso entre cada neurona oculta y la salida."
    ),
    "The gradient through this one operation is wrong. Check the local derivatives that it "
    "stores, their order, and that backward multiplies by them.": (
        "El gradiente a través de esta sola operación es incorrecto. Revisa las derivadas locales"
        " que guarda, su orden, y que backward multiplique por ellas."
    ),
    "The derivative of ReLU at exactly 0 does not follow the exercise's convention.": (
        "La derivada de ReLU en exactamente 0 no sigue el convenio del ejercicio."
    ),
    "No gradient reaches the leaves. To find where it stops, print each node that backward "
    "processes, with its grad and its args.": (
        "Ningún gradiente llega a las hojas. Para ver dónde se detiene, imprime cada nodo que "
        "procesa backward, con su grad y sus args."
    ),
    "Each argument receives only the local derivative. The chain rule has a second factor.": (
        "Cada argumento recibe solo la derivada local. La regla de la cadena tiene un segundo "
        "factor."
    ),
    "A Value that is used more than once must receive the sum of the contributions. Does "
    "backward assign with = instead of +=?": (
        "Un Value que se usa más de una vez debe recibir la suma de las contribuciones. ¿Asigna "
        "backward con = en lugar de +=?"
    ),
    "The backward pass is not in reverse topological order. Each node must pass its gradient on"
    " exactly once, after every node that uses it.": (
        "La retropropagación no sigue el orden topológico inverso. Cada nodo debe propagar su "
        "gradiente una sola vez, después de todos los nodos que lo usan."
    ),
    "The weights start equal. Each needs its own random number.": (
        "Los pesos empiezan siendo iguales. Cada uno necesita su propio número aleatorio."
    ),
    "The parameters do not include the bias.": "Los parámetros no incluyen el sesgo.",
    "A neuron's parameters must list the bias last.": (
        "Los parámetros de una neurona deben llevar el sesgo al final."
    ),
    "A list repeats one object. Multiplying a list does not copy its items.": (
        "Una lista repite un mismo objeto. Multiplicar una lista no copia sus elementos."
    ),
    "The parameters do not change. Print their gradients just before the update. If all are 0, "
    "check that backward is called, after the zeroing, on a loss computed from the Values. "
    "Otherwise the update does not assign to data.": (
        "Los parámetros no cambian. Imprime sus gradientes justo antes de actualizarlos. Si todos "
        "son 0, comprueba que se llama a backward, tras ponerlos a cero, sobre una pérdida "
        "calculada con los Value. Si no, la actualización no asigna a data."
    ),
    "This derivative rule disagrees with the finite differences of the operation's own function.": (
        "Esta regla de derivación no coincide con las diferencias finitas de la función de la "
        "operación."
    ),
    "A result is None. That comes from a function that reaches no return statement, or from a"
    " method that modifies a list in place, such as reverse or append.": (
        "Un resultado es None. Lo produce una función que no llega a un return, o un método que "
        "modifica la propia lista, como reverse o append."
    ),
    "An int or a float is used where a Value is needed. Only a Value records its operations.": (
        "Se usa un número donde hace falta un Value. Solo un Value registra sus operaciones."
    ),
    "A list may be used where one of its items is needed.": (
        "Puede que se use una lista entera donde hace falta uno de sus elementos."
    ),
    "The code exits the program. A function must return its result instead.": (
        "El código termina el programa. Una función debe devolver su resultado."
    ),
    "The code calls input(), but the checker passes data only as arguments.": (
        "El código llama a input(), pero el corrector solo pasa datos como argumentos."
    ),
    "The file's top-level code fails, so no task can run. Put your own tests under if "
    "__name__ == '__main__'.": (
        "El código de nivel superior del archivo falla, así que no se ejecuta ninguna tarea. Pon "
        "tus pruebas bajo if __name__ == '__main__'."
    ),
    "The file has no function or class with this name. Check the spelling of its definition, "
    "and that the file belongs to this exercise.": (
        "El archivo no tiene ninguna función ni clase con este nombre. Revisa cómo está escrita "
        "su definición, y que el archivo sea de este ejercicio."
    ),
    "The result has the wrong type, length or nesting. Compare it with the expected one.": (
        "El resultado tiene mal el tipo, la longitud o el anidamiento. Compáralo con el esperado."
    ),
    "The result is rounded. Return it with its full precision.": (
        "El resultado está redondeado. Devuélvelo con toda su precisión."
    ),
    "A loop ends after its first iteration. Check the indentation of return.": (
        "Un bucle termina tras su primera iteración. Revisa la sangría de return."
    ),
    "The bias is added once for each input, instead of once per sum.": (
        "El sesgo se suma una vez por cada entrada, en lugar de una sola vez."
    ),
    "The weighted sum z is used where the output y, 0 or 1, is needed.": (
        "Se usa la suma ponderada z donde hace falta la salida y, que es 0 o 1."
    ),
    "A call changes the result of the next one. Does it modify a list or a set that was "
    "created outside the call?": (
        "Una llamada cambia el resultado de la siguiente. ¿Modifica una lista o un conjunto "
        "creados fuera de la llamada?"
    ),
    "A single item is used where a list or a tuple is needed. A tuple of one item needs a "
    "comma: (x,).": (
        "Se usa un solo elemento donde hace falta una lista o una tupla. Una tupla de un elemento"
        " necesita una coma: (x,)."
    ),
    "In Python, the power operator is **, not ^.": (
        "En Python, el operador de potencia es **, no ^."
    ),
    "The cause can also be in your own Value. Test its file with: check autodiff autodiff.py": (
        "La causa también puede estar en tu propio Value. Comprueba su archivo con: check "
        "autodiff autodiff.py"
    ),
    "A derivative rule must also work on Values. Use the operations of ops.py instead of the "
    "math module, and step or sign instead of if.": (
        "Una regla de derivación debe funcionar también con objetos Value. Usa las operaciones de"
        " ops.py en lugar del módulo math, y step o sign en lugar de if."
    ),
}
