"""Spanish translations for the playground, and for an animation's keyboard hints."""

CATALOG = {
    # The main screen. Letters in brackets are keys.
    "running": "entrenando",
    "paused": "en pausa",
    "{n} of {total} correct": "{n} aciertos de {total}",
    "[e] example {n}": "[e] ejemplo {n}",
    "[l L] learning rate {rate:g}": "[l L] tasa de aprendizaje {rate:g}",
    "[j] next neuron": "[j] otra neurona",
    "page {n} of {total}": "página {n} de {total}",
    "{label}, gradient {gradient}   + - change by 0.1  < > by 1  = type": (
        "{label}, gradiente {gradient}   + - cambiar en 0.1  < > en 1  = escribir"
    ),
    "{label}. New value: {text}_": "{label}. Nuevo valor: {text}_",
    "Forward pass: this example's loss is E = {loss}. Press s.": (
        "Propagación hacia delante: la pérdida de este ejemplo es E = {loss}. Pulsa s."
    ),
    "Backward pass: [ ] is dE/dw at a weight, dE/dz at a neuron. Press s.": (
        "Retropropagación: [ ] es dE/dw en un peso y dE/dz en una neurona. Pulsa s."
    ),
    "Update: ( ) is the change. {name} was {old} and is {new}. Press s.": (
        "Actualización: ( ) es el cambio. {name} era {old} y es {new}. Pulsa s."
    ),
    "Space run": "Espacio entrenar",
    "Space pause": "Espacio pausar",
    "n epoch  s step  Tab next weight  r reset  ? help  q quit": (
        "n época  s paso  Tab peso  r reiniciar  ? ayuda  q salir"
    ),
    "Tab next weight  Enter done  Esc cancel": "Tab peso siguiente  Intro aceptar  Esc cancelar",
    # Error messages
    "Training diverged. Press r to reset with a lower learning rate.": (
        "El entrenamiento diverge. Pulsa r para reiniciar con una tasa menor."
    ),
    "That key does nothing: = types a weight, ? lists the keys.": (
        "Esa tecla no hace nada: con = se escribe un peso, y ? muestra las teclas."
    ),
    "{text} is not a number such as -2.5": "{text} no es un número como -2.5",
    "a weight must be between -{n:,.0f} and {n:,.0f}": "un peso va de -{n:,.0f} a {n:,.0f}",
    "{hidden} takes up to {layers} layers, of 1 to {size} neurons each": (
        "{hidden} admite hasta {layers} capas, de 1 a {size} neuronas cada una"
    ),
    "The net can have 0 to {n} hidden layers.": "La red puede tener de 0 a {n} capas ocultas.",
    "A layer can have 1 to {n} neurons.": "Una capa puede tener de 1 a {n} neuronas.",
    "There is no hidden layer: h adds one.": "No hay ninguna capa oculta: h añade una.",
    # The help
    "Space": "Espacio",
    "Tab Down w": "Tab Abajo w",
    "Shift-Tab Up W": "Mayús-Tab Arriba W",
    "Right Left > <": "Der. Izq. > <",
    "run or pause": "entrenar o pausar",
    "train for one epoch": "entrenar una época",
    "step through the next example: forward pass, backward pass, update": (
        "por pasos: propagación, retropropagación y actualización"
    ),
    "show the next or the previous example": "mostrar el ejemplo siguiente o el anterior",
    "select the next weight or bias": "seleccionar el siguiente peso o sesgo",
    "select the previous one": "seleccionar el anterior",
    "jump to the next or the previous neuron": "saltar a la neurona siguiente o a la anterior",
    "change the selected weight by 0.1": "cambiar el peso seleccionado en 0.1",
    "change it by 1": "cambiarlo en 1",
    "type its value; then Tab for the next weight, or Enter": (
        "escribir su valor; después, Tab para el siguiente, o Intro"
    ),
    "raise or lower the learning rate": "subir o bajar la tasa de aprendizaje",
    "the next or the previous activation of the hidden layers": (
        "la activación siguiente o la anterior, en las capas ocultas"
    ),
    "the next or the previous optimizer, at its default rate": (
        "el optimizador siguiente o el anterior, con su tasa inicial"
    ),
    "the next or the previous dataset": "el conjunto de datos siguiente o el anterior",
    "add or remove a hidden layer": "añadir o quitar una capa oculta",
    "add or remove a neuron in the selected hidden layer": (
        "añadir o quitar una neurona en la capa oculta seleccionada"
    ),
    "reset to the same initial weights, or to new ones": (
        "reiniciar con los mismos pesos iniciales, o con otros"
    ),
    "show or hide this help": "mostrar u ocultar esta ayuda",
    "quit": "salir",
    # An animation
    "Space pause  n next frame  q quit": "Espacio pausar  n avanzar  q salir",
    "paused: Space resume  n next frame  q quit": "en pausa: Espacio seguir  n avanzar  q salir",
}
