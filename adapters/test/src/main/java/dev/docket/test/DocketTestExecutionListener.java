package dev.docket.test;

import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.support.AbstractDirtiesContextTestExecutionListener;

/** After each Spring test, drops the context with its Docket, or resets a shared one's fixture. */
final class DocketTestExecutionListener extends AbstractDirtiesContextTestExecutionListener {
  /** That of {@code @DirtiesContext}, so that a test's transaction ends first. */
  @Override
  public int getOrder() {
    return 3000;
  }

  @Override
  public void afterTestMethod(TestContext context) {
    DocketTest test =
        TestContextAnnotationUtils.findMergedAnnotation(context.getTestClass(), DocketTest.class);
    if (test == null || !context.hasApplicationContext()) {
      return;
    }
    if (test.shared()) {
      context.getApplicationContext().getBean(DocketFixture.class).reset();
    } else {
      dirtyContext(context, null);
    }
  }
}
