## Moodle's web services

moodle-user = Votre nom d'utilisateur sur { $site } :
moodle-password = Mot de passe :
moodle-no-token = définissez MOODLE_TOKEN, ou lancez cette commande dans un terminal pour vous connecter.
moodle-bad-address = donnez l'adresse de la page du devoir, comme https://moodle.example.org/mod/assign/view.php?id=9
moodle-not-https = { $host } recevrait votre jeton en clair. Donnez son adresse en https.
moodle-unreachable = { $site } est injoignable : { $cause }. Relancez la commande pour reprendre.
moodle-status = { $site } a répondu par le statut { $status }. Relancez la commande pour reprendre.
moodle-redirects = { $site } renvoie vers une autre adresse, où votre jeton n'est pas envoyé. Donnez celle qu'affiche votre navigateur après la connexion.
moodle-no-services = { $site } ne répond pas comme les services web de Moodle. Vérifiez l'adresse, ou demandez à son administrateur d'activer les services web pour appareils mobiles.
moodle-odd-reply = { $site } a donné une réponse illisible : { $cause }
moodle-bad-token = { $site } n'accepte pas ce jeton, qui a peut-être expiré. Mettez-en un nouveau dans MOODLE_TOKEN, ou retirez cette variable pour vous connecter.
moodle-bad-login = { $site } refuse ce nom d'utilisateur ou ce mot de passe. Si vous vous connectez par votre établissement, définissez plutôt MOODLE_TOKEN.
moodle-not-a-teacher = { $site } ne permet pas à ce compte de noter ce devoir.
moodle-no-assignment = { $site } n'a pas de devoir à cette adresse.
moodle-not-points = ce devoir de { $site } n'est pas noté en points. Changez son type de note.
moodle-refuses = { $site } refuse : { $cause }

pull-done = { $title } : { $count ->
    [one] { $count } rendu
   *[other] { $count } rendus
    }. Nouveaux ou modifiés : { $changed }.
pull-own-dates = Avec une prolongation ou une échéance propre : { $names }
pull-drafts = Brouillons, jamais remis : { $names }
pull-reopened = Rouverts et encore vides, donc la tentative précédente est retenue : { $names }
pull-absent = Rien n'a été rendu : { $names }
pull-only-graded = Moodle n'avait aucun rendu de leur part au dernier `pull`, donc `push` ne leur envoie rien : { $names }
pull-missing = Des fichiers n'ont pas pu être récupérés, donc ces rendus seront à revoir : { $names }
pull-next = Pour les corriger : bareme grade SUJET { $path } --out resultats
pull-not-empty = { $path } contient des fichiers que `bareme pull` n'a pas écrits. Choisissez un autre --out.
pull-other-assignment = { $path } contient un autre devoir, « { $title } ». Choisissez un autre --out.
pull-other-source = { $path } contient les résultats d'un autre devoir Moodle, ou d'une classe qui numérote autrement ses étudiants, comme le font un téléchargement et un pull. Choisissez un autre --out.
pull-below-scale = le devoir est noté sur { $maximum } dans Moodle, mais son échelle va jusqu'à { $highest }. Changez ce maximum, et relancez pull.
pull-unfinished = { $path } vient d'un `bareme pull` interrompu. Relancez-le.

push-not-pulled = { $path } ne contient pas les résultats d'une classe récupérée par `bareme pull`. Pour un téléchargement, déposez worksheet.csv et feedback.zip dans Moodle.
push-other-maximum = le devoir était noté sur { $before } dans Moodle, et l'est maintenant sur { $now }. Relancez pull, puis grade.
push-grading-form = le devoir a une grille ou un guide d'évaluation dans Moodle, qui ignorerait ces notes. Passez-le en évaluation simple directe.
push-heading = { $title }, sur { $site }, noté sur { $maximum } :
push-new = { $name } : { $grade }
push-replace = { $name } : { $before } → { $grade }
push-feedback = { $name } : toujours { $grade }, avec un nouveau retour
push-replaces-feedback = Cela remplace le commentaire et les fichiers de feedback que ces étudiants peuvent avoir dans Moodle : { $names }
push-no-comments = Le feedback par commentaires est désactivé dans ce devoir : Moodle ne les gardera pas.
push-no-files = Les fichiers de feedback sont désactivés dans ce devoir : les pages ne sont pas envoyées.
push-ask = Envoyer { $count ->
    [one] cette note
   *[other] ces { $count } notes
    } ? Moodle peut en avertir chaque étudiant. [o/N]
push-not-sent = Rien n'a été envoyé. Pour envoyer sans confirmation, ajoutez --yes.
push-nothing = Il n'y a rien à envoyer.
push-sent = Notes envoyées et relues : { $count }.
push-unchanged = Déjà dans Moodle : { $count }.
push-awaits-review = Non envoyées, car à revoir : { $names }
push-keeps-earlier = Non envoyées, car à revoir. Moodle garde pour eux une note antérieure : { $names }
push-smaller-scale = L'échelle du sujet s'arrête à { $best } : un sans-faute se lira { $best } sur { $maximum }. Réglez la note maximale du devoir sur { $best }, puis relancez pull et grade.
push-hand-in-changed = Non envoyées, car le rendu ou son échéance a changé dans Moodle. Relancez pull, puis grade : { $names }
push-mark-changed = Non envoyées, car la note ou son feedback a changé dans Moodle. Pour les remplacer quand même, relancez pull, puis grade : { $names }
push-corrected = Non renvoyées, car la note a été modifiée ensuite dans Moodle : { $names }
push-hidden = Non envoyées, car le flux d'évaluation cache la note que ces étudiants peuvent avoir. Passez leur état à Publiée, ou saisissez les notes dans Moodle : { $names }
push-left = Non envoyées, car ces étudiants ne sont plus dans le cours : { $names }
push-dropped = Moodle a pris le commentaire et ignoré la note, peut-être verrouillée ou remplacée dans son carnet : { $names }
