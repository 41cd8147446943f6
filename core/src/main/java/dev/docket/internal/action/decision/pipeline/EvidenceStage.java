package dev.docket.internal.action.decision.pipeline;

import dev.docket.action.ActionRecord;
import dev.docket.decision.Stage;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.action.decision.context.StageRefusal;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.support.MediaTypes;
import java.util.Map;
import java.util.TreeSet;

/**
 * Checks that required evidence is present, and that each document sent is declared and has the
 * declared media type and size.
 */
final class EvidenceStage {
  private EvidenceStage() {}

  static void check(Invocation command) {
    ActionDeclaration action = command.action();
    Map<String, Submission.Document> offered = command.submitted().evidence();
    for (ActionDeclaration.Evidence declared : action.evidence().values()) {
      boolean required =
          command.evaluator().applies(Stage.EVIDENCE, declared.token(), declared.when(), command);
      Submission.Document document = offered.get(declared.name());
      if (document != null) {
        accept(command, declared, document);
      } else if (required) {
        throw refuse(
            command, ErrorCode.EVIDENCE_MISSING, declared.name(), declared.token(), "is required");
      }
    }
    if (!action.evidence().keySet().containsAll(offered.keySet())) {
      // Sorted, so that a replay names the same one whatever order its seed kept.
      var undeclared = new TreeSet<>(offered.keySet());
      undeclared.removeAll(action.evidence().keySet());
      String name = PayloadReader.shorten(undeclared.first());
      String rule = "is not one that this action takes";
      throw refuse(command, ErrorCode.EVIDENCE_INVALID, name, action.name(), rule);
    }
  }

  private static void accept(
      Invocation command, ActionDeclaration.Evidence declared, Submission.Document document) {
    String broken = null;
    if (!MediaTypes.accepts(declared.mediaTypes(), document.mediaType())) {
      broken = "must be of type " + String.join(" or ", declared.mediaTypes());
    } else if (document.bytes() > declared.maxBytes()) {
      broken = "must have at most " + declared.maxBytes() + " bytes";
    } else if (document.bytes() == 0) {
      broken = "is empty";
    }
    if (broken != null) {
      throw refuse(command, ErrorCode.EVIDENCE_INVALID, declared.name(), declared.token(), broken);
    }
    command.pass(Stage.EVIDENCE, declared.token());
    var cited =
        new ActionRecord.Evidence(
            declared.name(), document.sha256(), document.mediaType(), document.bytes());
    command.builder().evidence().add(cited);
  }

  private static StageRefusal refuse(
      Invocation command, ErrorCode code, String name, String token, String rule) {
    Problem problem =
        code.problem("The evidence " + name + " " + rule + ".")
            .withToken(token)
            .withDetail("evidence", name);
    return command.refuse(Stage.EVIDENCE, problem);
  }
}
