recording-wrong-output = Le premier caractère faux est affiché ici.
recording-reply = Le dernier affichage examiné commence ici.
recording-crash = Le programme plante ici.
recording-wait = Le programme attend une saisie ici.
recording-end = C'est la dernière ligne exécutée.
recording-cut = L'enregistrement s'arrête ici, alors que le programme tourne encore.
recording-variables = { $place } : { $event } Les variables, juste avant :
recording-variables-unset = { $place } : { $event } Les variables, juste avant (? n'a jamais été fixée) :
stepper-title = Rejouer cette exécution pas à pas
stepper-previous = Reculer
stepper-next = Avancer
stepper-focus = Aller à l'erreur
stepper-step = Pas
stepper-variables = Variables avant cette ligne (? = jamais fixée)
stepper-console = Entrées et sorties
