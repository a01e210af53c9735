## Lateness

class-drafts = Notés sur un brouillon, qui n'a jamais été remis : { $names }
late-less-on-platform = Moodle compte moins de retard que l'échéance du devoir ({ $due }) n'en donne, et son compte est retenu. Sa date ou son fuseau horaire diffère : { $names }
late-more-on-platform = Moodle compte plus de retard que l'échéance du devoir ({ $due }) n'en donne, et son compte n'est pas retenu. Sa date ou son fuseau horaire diffère : { $names }
late-unconfirmed = Moodle ne signale aucun retard, et n'a peut-être pas d'échéance. Ces rendus sont pénalisés car postérieurs au { $due }, à l'heure de qui a téléchargé la feuille : { $names }
late-unread = Moodle signale un retard en des termes qui n'ont pas pu être lus. Ces rendus sont pénalisés car postérieurs au { $due }, à l'heure de qui a téléchargé la feuille : { $names }
late-assumed-zone = Le devoir n'a pas de `zone` : le cours est supposé être à { $clock }. Ces rendus étaient datés dans un autre fuseau : { $names }
late-new-work = Ces travaux sont plus récents que la feuille du dossier : leur heure est inconnue, et le retard ne coûte rien. Donnez-en une nouvelle à --worksheet : { $names }
page-draft = Ceci est un brouillon, qui n'a jamais été remis.

## Errors

spec-ambiguous-rate = « { $value } » peut désigner des points, un pourcentage ou une part. Écrivez un pourcentage, comme 10%.
spec-bad-zone = « { $value } » n'est pas un fuseau horaire. Nommez-le par une ville, comme Europe/Paris ou America/Toronto.
spec-bad-grace = « { $value } » n'est pas un délai. Donnez des minutes, des heures ou des jours entiers, comme 15min, 2h ou 1d.
table-too-many-cells = il a plus de { $most } cellules.
worksheet-doubtful-identifier = la colonne { $number }, « { $name } », devrait contenir les identifiants de Moodle, comme « Participant12 ». Donnez la feuille d'évaluation avec ses colonnes telles que téléchargées.
worksheet-doubtful-grade = impossible de dire lesquelles de ces colonnes sont la note et son maximum : { $names }. Faites noter l'activité en points, et non sur un barème, et donnez la feuille avec ses colonnes telles que téléchargées.
worksheet-doubtful-time = la colonne { $number }, « { $name } », est peut-être l'heure de remise. Si oui, nommez-la « Dernière modification (travail remis) », ou téléchargez de nouveau la feuille en français ou en anglais.
worksheet-doubtful-status = la colonne { $number }, « { $name } », est peut-être le statut, où figurent les prolongations. Téléchargez de nouveau la feuille en français ou en anglais.
worksheet-doubtful-comment = la colonne { $number }, « { $name } », est peut-être celle des commentaires. Supprimez les colonnes ajoutées, ou téléchargez de nouveau la feuille en français ou en anglais.
