## Rubrics, lateness and decisions

by-hand = Ce critère est noté par l'enseignant.
failed-by-teacher = L'enseignant a jugé que ce test échoue.
review-rubric = La grille est à remplir.
review-conflict = Deux correcteurs ne sont pas d'accord.
review-stale = Le travail a changé depuis qu'il a été noté.
review-total = total
review-stray = n'a pas de { $name }, et n'en a donc pas les points, mais a rendu { $found }.
class-to-review = { $students } à revoir, au bureau de correction ou dans { $path } :
class-rubric = La grille est à remplir pour { $students }.
class-desk = Pour corriger dans le navigateur : bareme review { $path }
class-no-time = L'heure de ces rendus est inconnue, et un retard ne leur coûte donc rien : { $names }
class-other-maximum = Le formulaire d'évaluation est sur { $maximum }, et reçoit des notes d'une échelle qui s'arrête à { $highest }. Réglez la note maximale de l'activité à { $highest }.
column-grade = Note finale
column-late = Jours de retard
index-review-how = Ces notes restent vides tant que vous n'avez pas tranché, avec `bareme review` ou dans le fichier des ajustements.
index-search = Chercher un nom ou un numéro

page-previous = Précédent
page-next = Suivant
page-line = ligne { $line }
page-passed = { $count ->
    [one] ✔ Un test réussi
   *[other] ✔ { $count } tests réussis
    }
page-grade = Note finale : { $grade }, sur une échelle de { $from } à { $to }
page-late = { $days ->
    [one] Un jour de retard
   *[other] { $days } jours de retard
    } (échéance : { $due }) : { $percent } % en moins, soit { $points } pt.
page-extension = Délai accordé jusqu'au { $due }.
page-changed = L'enseignant a modifié cette note de { $change }.
page-picked = L'enseignant a choisi de corriger { $path }.
page-candidate = { $path } obtiendrait { $mark }
page-not-graded = { $path } n'a pas été corrigé
page-last-attempt = C'est la dernière de plusieurs tentatives.
page-members-differ = Les membres de l'équipe n'ont pas tous cette note. La vôtre est dans le carnet de notes.
page-conflict = Désaccord. { $marker } a décidé : { $decision }
page-stale = Sur un travail antérieur, { $marker } a décidé : { $decision }

## Errors

bad-date = « { $value } » n'est pas une date qui se lit d'une seule façon. Écrivez-la comme 2026-03-02T23:59.
spec-empty-rubric = une grille doit avoir un critère de poids non nul.
spec-bad-scale = `from` et `to` doivent différer, et `step` doit être entre 0.01 et cet écart.
worksheet-below-scale = la note maximale est { $value }, mais l'échelle du sujet va jusqu'à { $highest }. Changez la note maximale de l'activité, et téléchargez de nouveau le formulaire.
overrides-unknown-column = la colonne « { $name } » est inconnue. Les colonnes sont étudiant, exercice, test, fichier, ligne, note, commentaire et échéance.
overrides-bad-mark = « { $value } » n'est ni une note de 0 à { $max }, ni un écart comme -2 ou -20%.
decision-unknown-check = cet exercice n'a pas de test « { $id } ». Il a : { $known }.
decision-needs-exercise = précisez l'exercice : { $known }.
decision-bad-line = « { $value } » n'est pas un numéro de ligne.
decision-long-comment = un commentaire fait au plus { $most } octets.
decision-nothing-due = un délai suppose une clé `late` dans le sujet.
decisions-damaged = cette ligne n'est pas une décision ({ $cause }). Corrigez-la, ou supprimez-la.
