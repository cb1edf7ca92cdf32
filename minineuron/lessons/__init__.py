"""The lessons: backpropagation, the perceptron and gradient descent."""
